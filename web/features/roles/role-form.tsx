import { Button, Fieldset, Stack, Text, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import type { Role } from "./roles-page.tsx";
import { PermissionBoxes, RuleEditor } from "./rule-editor.tsx";
import { general, type Grant, grantsOf, isPerDag, type Rule, rulesOf } from "./rules.ts";
import { loadGrants, setGrants } from "./store.ts";

const CreateRole = graphql(`
  mutation CreateRole($role: String!) {
    createRole(role: $role) {
      role
    }
  }
`);

const blank: Rule = { scope: "dag", name: "", permissions: ["read_dags"] };

export function RoleForm(props: FormProps<Role>): ReactNode {
  const { row } = props;
  // The list has only a role's first grants, and the editor must not start from a cached copy.
  const [openedAt] = useState(Date.now);
  const grants = useLoad(["grants", row?.role, openedAt], async () => (row ? loadGrants(row.role) : []), {
    refreshMs: false,
  });
  return grants.data ? (
    <Editor {...props} grants={grants.data} />
  ) : (
    <Loaded query={grants}>{() => null}</Loaded>
  );
}

function Editor({ row, grants, ...drawer }: FormProps<Role> & { grants: Grant[] }): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const [exists, setExists] = useState(Boolean(row));
  const { values, set, text } = useFields({
    role: row?.role ?? "",
    rules: row ? rulesOf(grants.filter(isPerDag)) : [blank],
    others: grants.filter((grant) => !isPerDag(grant)).map(({ permission }) => permission),
  });
  const { rules, others } = values;
  const role = values.role.trim();

  async function save(): Promise<void> {
    if (!exists) await request(CreateRole, { role });
    setExists(true);
    await setGrants(
      role,
      [...rules, { scope: "all" as const, name: "", permissions: others }].flatMap(grantsOf),
    );
  }

  return (
    <FormDrawer {...drawer} onSave={save} done={adminT("saved", { name: role })}>
      <TextInput label={t("name")} {...nameInput(exists)} {...text("role")} />
      <Section title={t("dags")} hint={t("dagsHint")}>
        {rules.map((rule, index) => (
          <RuleEditor
            key={index}
            rule={rule}
            onChange={(next) => set({ rules: rules.with(index, next) })}
            onRemove={() => set({ rules: rules.toSpliced(index, 1) })}
          />
        ))}
        <Button
          size="xs"
          variant="default"
          mr="auto"
          leftSection={<Plus size={14} />}
          onClick={() => set({ rules: [...rules, blank] })}
        >
          {t("addRule")}
        </Button>
      </Section>
      <Section title={t("others")} hint={t("othersHint")}>
        <PermissionBoxes offered={general} held={others} onChange={(held) => set({ others: held })} />
      </Section>
    </FormDrawer>
  );
}

function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <Fieldset variant="unstyled" mt="xs" legend={title} styles={{ legend: { fontWeight: 600, margin: 0 } }}>
      <Stack gap="xs">
        <Text size="xs" c="dimmed">
          {hint}
        </Text>
        {children}
      </Stack>
    </Fieldset>
  );
}
