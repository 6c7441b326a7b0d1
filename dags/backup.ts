import { chain, dag, variable } from "millrace";
import { bigQueryInsertJob, bigQueryToGcs, gcsToS3 } from "millrace/gcp";
import { slackPost } from "millrace/slack";

// Needs the connections google_cloud_default and aws_default, and the variables gcs_bucket, s3_bucket and slack_token.
dag(
  "backup",
  {
    description: "Backs up a month of orders from BigQuery to Cloud Storage and S3",
    schedule: "0 9 1 * *",
    timezone: "Asia/Tokyo",
    startDate: "2021-01-01",
    pausedOnCreation: true,
    defaults: { retries: 1 },
    tags: ["example"],
  },
  () => {
    const table = "orders_{{ ts_nodash }}";

    chain(
      bigQueryInsertJob("query", {
        configuration: {
          query: {
            query: `select * from shop.orders
              where created_at >= '{{ data_interval_start }}' and created_at < '{{ data_interval_end }}'`,
            destinationTable: { datasetId: "backups", tableId: table },
            writeDisposition: "WRITE_TRUNCATE",
          },
        },
      }),
      bigQueryToGcs("export", {
        sourceProjectDatasetTable: `backups.${table}`,
        destinationCloudStorageUris: `gs://{{ var.value.gcs_bucket }}/${table}/*.csv.gz`,
        compression: "GZIP",
      }),
      gcsToS3("copy", {
        gcsBucket: variable("gcs_bucket"),
        prefix: `${table}/`,
        destS3Key: "s3://{{ var.value.s3_bucket }}/backups/",
        replace: true,
      }),
      slackPost("announce", {
        token: variable("slack_token"),
        channel: "#data",
        text: `Backed up ${table} to s3://{{ var.value.s3_bucket }}/backups/${table}/`,
      }),
    );
  },
);
