/** The oldest major version of PostgreSQL that Millrace runs on. */
export const OLDEST_MAJOR = 15;
