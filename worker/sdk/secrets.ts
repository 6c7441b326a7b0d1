/** How to reach another system. A field that was left empty is null. */
export interface Connection {
  readonly connId: string;
  readonly connType: string;
  readonly description: string | null;
  readonly host: string | null;
  readonly port: number | null;
  readonly schema: string | null;
  readonly login: string | null;
  readonly password: string | null;
  readonly extra: Record<string, unknown>;
  /** All of it, in Airflow's format. */
  readonly uri: string;
}

type Found<Value> = Value | null | undefined | Promise<Value | null | undefined>;

/** A store that is asked before the environment and the database. Nothing means "look further"; an error fails the task. */
export interface SecretsBackend {
  variable?(key: string): Found<string>;
  /** A URI, an object with Airflow's fields (`conn_type`, `host` ...), or that object's JSON. */
  connection?(connId: string): Found<string | Record<string, unknown>>;
}
