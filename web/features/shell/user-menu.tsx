import { Avatar, Menu, Text, UnstyledButton } from "@mantine/core";
import { KeyRound, LockKeyhole, LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSession } from "@/data/session.ts";
import { showError } from "@/ui/feedback.tsx";
import { Link } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { PasswordDrawer } from "../users/password-drawer.tsx";
import { useT } from "./messages.ts";

export function UserMenu(): ReactNode {
  const t = useT();
  const { username, roles, hasPassword } = useSession();
  const [isChanging, setChanging] = useState(false);

  async function logOut(): Promise<void> {
    const response = await fetch("/auth/logout", { method: "POST" }).catch(() => undefined);
    if (response?.ok) location.assign("/login");
    else showError(new Error(t("logOutFailed")));
  }

  return (
    <>
      <Menu position="bottom-end" width={220} shadow="md">
        <Menu.Target>
          <UnstyledButton ml={4} aria-label={t("account", { username })}>
            <Avatar size={28} color="water" variant="filled">
              {[...username][0]?.toUpperCase()}
            </Avatar>
          </UnstyledButton>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>
            <Text fw={600} c="var(--mantine-color-text)" truncate>
              {username}
            </Text>
            {roles.join(", ")}
          </Menu.Label>
          <Menu.Divider />
          <Menu.Item component={Link} href={paths.tokens} leftSection={<KeyRound size={14} />}>
            {t("tokens")}
          </Menu.Item>
          {hasPassword && (
            <Menu.Item leftSection={<LockKeyhole size={14} />} onClick={() => setChanging(true)}>
              {t("changePassword")}
            </Menu.Item>
          )}
          <Menu.Item leftSection={<LogOut size={14} />} onClick={() => void logOut()}>
            {t("logOut")}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {isChanging && (
        <PasswordDrawer title={t("changePassword")} username={username} onClose={() => setChanging(false)} />
      )}
    </>
  );
}
