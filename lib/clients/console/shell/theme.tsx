import { type ReactNode, useState } from "react";

const ITEM = "consort-theme";
const THEMES = { system: "System theme", light: "Light", dark: "Dark" };

export function savedTheme(): string {
  return localStorage.getItem(ITEM) ?? "system";
}

export function applyTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemePicker(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  function choose(chosen: string): void {
    localStorage.setItem(ITEM, chosen);
    applyTheme(chosen);
    setTheme(chosen);
  }
  return (
    <select aria-label="Theme" value={theme} onChange={(event) => choose(event.target.value)}>
      {Object.entries(THEMES).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
