import { useState } from "react";
import { Segments } from "./Segments";
import { chooseTheme, chosenTheme, themes, type Theme } from "./theme";
import { capitalised } from "./words";

const options = themes.map((theme) => [theme, capitalised(theme)] as const);

export function ThemeChoice() {
  const [theme, setTheme] = useState(chosenTheme);
  function choose(next: Theme) {
    setTheme(next);
    chooseTheme(next);
  }
  return <Segments aria-label="Theme" options={options} value={theme} set={choose} />;
}
