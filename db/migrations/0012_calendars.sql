create table calendars (
  calendar_key integer generated always as identity primary key,
  name text not null unique,
  description text,
  -- ISO days of the week: Monday is 1.
  weekend integer[] not null default '{6,7}',
  -- The dates that it can answer for. Null, like infinity, is no bound, but lasts only until a day is listed.
  first_day date,
  covers_until date,
  changed_at timestamptz not null
);

-- The exceptions to a calendar's week: holidays, and weekend days that are worked.
create table calendar_days (
  calendar_key integer not null references calendars on delete cascade,
  day date not null,
  name text,
  is_business_day boolean not null,
  primary key (calendar_key, day)
);

-- Each plan takes these in for itself, so that an edit locks no plan. A calendar's edits commit in the order of their keys.
create table calendar_edits (
  calendar text not null,
  edit_key bigint generated always as identity,
  edited_at timestamptz not null,
  -- The last day that it covered before the edit. Null if it didn't exist.
  covered_until date,
  primary key (calendar, edit_key)
);

insert into job_names values ('replan_calendar');
