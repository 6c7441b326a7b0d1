import { dag, variable } from "millrace";
import { ec2StartInstance } from "millrace/aws";
import { slackPost } from "millrace/slack";

// Needs the connections aws_default and slack_api_default, and the variable instance_id.
dag(
  "start_instance",
  { description: "Starts an EC2 instance, and says when it runs", pausedOnCreation: true, tags: ["example"] },
  () => {
    // It ends only when the instance runs, and holds no slot meanwhile.
    const started = ec2StartInstance("start", { instanceId: variable("instance_id") });

    slackPost("announce", {
      channel: "#ops",
      text: "{% set instance = ti.xcom_pull('start') %}{{ instance.instanceId }} is running at {{ instance.privateIpAddress }}",
    }).after(started);
  },
);
