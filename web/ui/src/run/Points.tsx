/** A list of the server's sentences. */
export function Points({ points }: { points: readonly string[] }) {
  return (
    <ul className="points">
      {points.map((point, i) => (
        <li key={i}>{point}</li>
      ))}
    </ul>
  );
}
