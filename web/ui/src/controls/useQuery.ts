import { useLocation, useNavigate, useNavigation } from "react-router";

/** The page's query, and a way to change part of it. A change counts at once, so the next one keeps it though its page is still loading. */
export function useQuery() {
  const navigate = useNavigate();
  const here = useLocation();
  const { location: next } = useNavigation();
  const query = new URLSearchParams((next?.pathname === here.pathname ? next : here).search);
  /** An empty value takes its name out. */
  function change(changes: Record<string, string>, replace = false) {
    const kept = Object.entries({ ...Object.fromEntries(query), ...changes }).filter(([, value]) => value);
    void navigate(`?${String(new URLSearchParams(kept))}`, { replace, flushSync: true });
  }
  return [query, change] as const;
}
