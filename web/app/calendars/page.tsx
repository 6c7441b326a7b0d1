export { CalendarsPage as default } from "@/features/calendars/calendars-page.tsx";
