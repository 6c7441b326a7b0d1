// Closes the books on the last business day of each month in Tokyo. It stays paused until you have set it up:
//
// 1. Import Japan's public holidays, from the list that the Cabinet Office publishes:
//      millrace calendars import japan syukujitsu.csv --encoding shift_jis
// 2. In `millrace db shell`, name who signs off, and start it:
//      select millrace.create_role('Controller');
//      select millrace.grant_permission('Controller', 'read_dags', 'month_end_close');
//      select millrace.grant_role('<a user>', 'Controller');
//      select millrace.unpause_dag('month_end_close');
// 3. To keep the ledger open for late invoices, hold that step in the next run, and use release_task() when they are in:
//      select millrace.hold_task(dag_id, run_id, 'lock_ledger', 'Waiting for late invoices')
//      from (select * from millrace.upcoming_runs where dag_id = 'month_end_close' order by run_at limit 1) next;
import { approval, businessDays, dag, param, task } from "millrace";

/** Stands in for the accounting system: each company's month, in yen. */
const LEDGERS = {
  tokyo: { revenue: 84_000_000, expenses: 61_500_000 },
  osaka: { revenue: 37_200_000, expenses: 29_800_000 },
  nagoya: { revenue: 18_900_000, expenses: 16_400_000 },
  fukuoka: { revenue: 9_600_000, expenses: 10_100_000 },
  sapporo: { revenue: 6_300_000, expenses: 5_200_000 },
};
type Company = keyof typeof LEDGERS;

const yen = (amount: number): string => `${amount.toLocaleString("en")} yen`;

dag(
  "month_end_close",
  {
    description: "Closes the books on Tokyo's last business day, once a controller has signed off",
    schedule: businessDays("japan", "0 18 * * *", { nth: "last" }),
    timezone: "Asia/Tokyo",
    // So that a run is dated in the month that it closes.
    logicalDate: "firing",
    pausedOnCreation: true,
    maxActiveRuns: 1,
    late: { startBy: { minutes: 30 }, endBy: "23:00" },
    onLate: ({ error }) => console.log(error),
    owner: "finance",
    tags: ["example"],
  },
  () => {
    const month = task("month", (day: string) => day.slice(0, 7))("{{ local_ds }}");

    const lockLedger = task("lock_ledger", (period: string) => {
      console.log(`No more postings to ${period}`);
      return Object.keys(LEDGERS) as Company[];
    });

    const trialBalance = task(
      "trial_balance",
      (company: Company) => LEDGERS[company].revenue - LEDGERS[company].expenses,
      // The accounting system allows two reports a second.
      { rateLimit: { starts: 2, per: { seconds: 1 } }, retries: 2 },
    );
    const profits = trialBalance.map(lockLedger(month));
    const profit = task("consolidate", (all: number[]) => all.reduce((sum, one) => sum + one, 0))(profits);

    // It needs no locked ledger, so it goes on while that step is held.
    const bank = task("reconcile_bank", (period: string) => `The bank statements of ${period} agree`)(month);

    const signOff = approval("sign_off", {
      role: "Controller",
      subject: "Close {{ ti.xcom_pull(task_ids='month') }}",
      body: "Profit before accruals is {{ ti.xcom_pull(task_ids='consolidate') }} yen.",
      form: {
        accruals: param({ type: "integer", default: 0, minimum: 0, title: "Expenses to accrue, in yen" }),
        voucher: param({ type: "string", minLength: 1, title: "Voucher number" }),
      },
      deadline: { days: 5 },
    }).after(profit, bank);

    task("publish", (period: string, before: number, accruals: number, controller: string | null) => {
      return `${period} closed with a profit of ${yen(before - accruals)}, signed by ${controller}`;
    })(month, profit, signOff.get("answers").get("accruals"), signOff.get("decidedBy"));
  },
);
