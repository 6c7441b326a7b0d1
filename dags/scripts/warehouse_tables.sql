create table if not exists orders (id bigint, customer text, amount numeric(12, 2), placed_at timestamp);

create table if not exists daily_sales (day date primary key, orders integer, revenue numeric, run_id text);
