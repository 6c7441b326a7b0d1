// Part of a checkout's set-up. If it comes to nothing, only the console's tests fail, and they say why.
import { findChromium } from "./console/chromium.ts";
import { tryInstalling } from "./system-packages.ts";

if (!findChromium()) tryInstalling("Chromium", { brew: "google-chrome", apt: "chromium" });
