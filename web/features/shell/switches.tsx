import { ActionIcon, Button, Menu, Popover, Select, useMantineColorScheme } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Check, Clock, Languages, type LucideIcon, Moon, Sun, SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { browserZone, usePreferences } from "@/ui/preferences.tsx";
import { useT } from "./messages.ts";

interface ChoiceProps<Value extends string> {
  label: string;
  icon: LucideIcon;
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

function Choice<Value extends string>({
  label,
  icon: Icon,
  options,
  value,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  return (
    <Menu position="bottom-end" width={160} shadow="md">
      <Menu.Target>
        <ActionIcon size={32} aria-label={label} title={label}>
          <Icon size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {(Object.keys(options) as Value[]).map((option) => (
          <Menu.Item
            key={option}
            aria-current={option === value}
            rightSection={option === value && <Check size={14} />}
            onClick={() => onChange(option)}
          >
            {options[option]}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function LanguageSwitch(): ReactNode {
  const t = useT();
  const { locale, setLocale } = usePreferences();
  return (
    <Choice
      label={t("language")}
      icon={Languages}
      options={{ en: "English", ja: "日本語" }}
      value={locale}
      onChange={setLocale}
    />
  );
}

export function ThemeSwitch(): ReactNode {
  const t = useT();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const icon = { auto: SunMoon, light: Sun, dark: Moon }[colorScheme];
  const options = { auto: t("auto"), light: t("light"), dark: t("dark") };
  return (
    <Choice label={t("theme")} icon={icon} options={options} value={colorScheme} onChange={setColorScheme} />
  );
}

export function ZoneSwitch(): ReactNode {
  const t = useT();
  const { zone, setZone } = usePreferences();
  const [isOpen, { toggle, close }] = useDisclosure();
  return (
    <Popover
      opened={isOpen}
      onDismiss={close}
      position="bottom-end"
      width={280}
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button
          variant="subtle"
          color="gray"
          h={32}
          px={8}
          fw={450}
          leftSection={<Clock size={15} />}
          aria-label={`${t("timeZone")}: ${zone}`}
          onClick={toggle}
        >
          {zone}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Select
          label={t("timeZone")}
          placeholder={zone}
          searchable
          selectFirstOptionOnChange
          nothingFoundMessage={t("nothingFound")}
          comboboxProps={{ withinPortal: false }}
          data={[...new Set([browserZone(), "UTC", ...Intl.supportedValuesOf("timeZone")])]}
          onOptionSubmit={(chosen) => {
            setZone(chosen);
            close();
          }}
        />
      </Popover.Dropdown>
    </Popover>
  );
}
