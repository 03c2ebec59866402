import { Download } from "lucide-react";
import { downloadAddress, filesIn } from "../api/files";

function sizeText(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 * 1024 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`;
}

/** A download link for each file that a value holds. */
export function FileLinks({ value }: { value: unknown }) {
  const files = filesIn(value);
  if (files.length === 0) return null;
  return (
    <div className="file-links">
      {files.map((file) => (
        <a key={downloadAddress(file)} href={downloadAddress(file)} download>
          <Download />
          <bdi>{file.name}</bdi> <span className="faint">{sizeText(file.size)}</span>
        </a>
      ))}
    </div>
  );
}
