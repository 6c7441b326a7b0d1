// Grafast reads this as it loads, and prints a notice without it. So this file is imported first.
process.env.GRAPHILE_ENV ??= "production";
