export const themes = ["system", "light", "dark"] as const;
export type Theme = (typeof themes)[number];

const key = "tenon.theme";

/** This browser's choice. One that refuses storage has the system's. */
export function chosenTheme(): Theme {
  try {
    return themes.find((theme) => theme === localStorage.getItem(key)) ?? "system";
  } catch {
    return "system";
  }
}

export function showTheme(theme = chosenTheme()) {
  document.documentElement.dataset.theme = theme;
}

export function chooseTheme(theme: Theme) {
  showTheme(theme);
  localStorage.setItem(key, theme);
}
