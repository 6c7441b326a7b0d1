import {
  Button,
  Fieldset,
  Grid,
  Group,
  Stack,
  Text,
  Textarea,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { ChevronDown, ChevronRight, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { Link } from "@/ui/link.tsx";
import { Panel } from "@/ui/panel.tsx";
import { paths } from "@/ui/paths.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { useT } from "./messages.ts";
import { ParamFields, useParamForm } from "./param-form.tsx";
import { type Conf, defaultsOf, type Param, readMoment } from "./params.ts";
import { type Refusal, refusalOf } from "./refusal.ts";

const TriggerDag = graphql(`
  mutation TriggerDag($dagId: String!, $conf: JSON!, $runId: String, $logicalDate: Datetime) {
    triggerDag(dagId: $dagId, conf: $conf, runId: $runId, logicalDate: $logicalDate) {
      runId
    }
  }
`);

interface Props {
  dagId: string;
  params: Param[];
  /** An earlier run's, to start from. */
  conf: Conf | undefined;
}

export function TriggerForm({ dagId, params, conf }: Props): ReactNode {
  const t = useT();
  const router = useRouter();
  const { zone } = usePreferences();
  const [form, element] = useParamForm<HTMLFormElement>(params, { ...defaultsOf(params), ...conf });
  const { input, refusal } = form;
  const [advanced, setAdvanced] = useState({ isOpen: false, runId: "", logicalDate: "" });
  const [isBusy, setBusy] = useState(false);

  function refuse(why?: Refusal): void {
    form.refuse(why);
    if (why?.field) setAdvanced((before) => ({ ...before, isOpen: true }));
    setBusy(false);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!form.isComplete) return refuse();
    const date = advanced.logicalDate ? readMoment(advanced.logicalDate, zone) : undefined;
    if (date?.fault) return refuse({ field: "logicalDate", message: t(date.fault) });
    setBusy(true);
    const runId = advanced.runId.trim() || undefined;
    request(TriggerDag, {
      dagId,
      conf: input.conf,
      runId,
      logicalDate: date?.value as string | undefined,
    }).then(
      ({ triggerDag: run }) => router.push(run ? paths.run({ dagId, ...run }) : paths.dag(dagId)),
      (error: Error) => refuse(refusalOf(error, params)),
    );
  }

  const advancedField = (field: "runId" | "logicalDate"): TextInputProps => ({
    label: t(field),
    value: advanced[field],
    error: refusal?.field === field ? refusal.message : undefined,
    onChange: ({ currentTarget: { value } }) => setAdvanced({ ...advanced, [field]: value }),
  });

  const reset = params.length > 0 && (
    <Button variant="subtle" size="compact-xs" onClick={() => input.reset(defaultsOf(params))}>
      {t("reset")}
    </Button>
  );

  return (
    <form ref={element} onSubmit={submit} onInput={form.forgetRefusal}>
      <Grid maw={1120}>
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Panel title={t("input")} aside={reset}>
            <Stack p="md">
              {params.length === 0 && <Text c="dimmed">{t("noParams")}</Text>}
              {/* A change here would overwrite JSON that is still being written. */}
              <Fieldset variant="unstyled" disabled={Boolean(input.jsonFault)} display="contents">
                <ParamFields form={form} />
              </Fieldset>
              <Button
                variant="transparent"
                color="gray"
                size="compact-sm"
                px={0}
                mr="auto"
                aria-expanded={advanced.isOpen}
                leftSection={advanced.isOpen ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
                onClick={() => setAdvanced({ ...advanced, isOpen: !advanced.isOpen })}
              >
                {t("advanced")}
              </Button>
              {advanced.isOpen && (
                <>
                  <TextInput
                    {...advancedField("logicalDate")}
                    type="datetime-local"
                    description={t("logicalDateHint", { zone })}
                    styles={{ wrapper: { maxWidth: 240 } }}
                  />
                  <TextInput {...advancedField("runId")} description={t("runIdHint")} />
                </>
              )}
            </Stack>
          </Panel>
          <Group gap="xs" py="sm" pos="sticky" bottom={0} bg="var(--canvas)" style={{ zIndex: 2 }}>
            {refusal && !refusal.param && !refusal.field && (
              <Text role="alert" c="red" w="100%" style={{ overflowWrap: "anywhere" }}>
                {refusal.message}
              </Text>
            )}
            <Button type="submit" loading={isBusy} leftSection={<Play size={14} />}>
              {t("trigger")}
            </Button>
            <Button variant="default" component={Link} href={paths.dag(dagId)}>
              {t("cancel")}
            </Button>
          </Group>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Panel title={t("json")}>
            <Textarea
              p="md"
              aria-label={t("json")}
              description={t("jsonHint")}
              autosize
              minRows={6}
              maxRows={28}
              spellCheck={false}
              styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
              value={input.json}
              error={input.jsonFault && t(input.jsonFault)}
              onChange={(event) => input.setJson(event.currentTarget.value)}
            />
          </Panel>
        </Grid.Col>
      </Grid>
    </form>
  );
}
