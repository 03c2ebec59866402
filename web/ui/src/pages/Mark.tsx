import mark from "../styles/mark.svg";

export function Mark() {
  return <img className="mark" src={mark} alt="" />;
}
