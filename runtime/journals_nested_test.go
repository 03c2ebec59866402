package runtime_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tenon/runtime"
)

// keepNested adds to a set a run that waits, for a form and for a time, within called graphs within loops within items.
func keepNested(t *testing.T, set string) {
	r, _ := officeRig(t, time.Now())
	dir := filepath.Join(set, "nested")
	r.must(os.CopyFS(dir, os.DirFS(filepath.Join(journalsDir, "nested"))))
	file := filepath.Join(dir, "graph.yaml")
	source, err := os.ReadFile(file)
	r.must(err)
	id, err := r.Create(t.Context(), runtime.Start{Source: source, Graphs: runtime.Beside(file)})
	r.must(err)
	_, err = r.Advance(t.Context(), id)
	r.must(err)
	r.must(os.WriteFile(filepath.Join(dir, "waiting.json"), r.keep(id), 0o644))
}

func TestKeptNestedJournalsResume(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(journalsDir, "*", "nested", "waiting.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found %q: %v", files, err)
	}
	for _, file := range files {
		r, o := officeRig(t, time.Time{})
		inner, err := os.ReadFile(filepath.Join(filepath.Dir(file), "inner.yaml"))
		r.must(err)
		r.must(r.store.KeepDocument(t.Context(), inner))
		kept := r.restore(file)
		o.now = *kept.WakeAt
		run, _, err := r.agree(kept.ID, nil)
		r.must(err)
		if want := `["done true 2","asks true 6","sleeps true 2"]`; string(run.Output) != want {
			t.Errorf("%s: the output is %s (%v), want %s", file, run.Output, run.Error, want)
		}
		if want := []string{"each[2]/twice[1]/sub/post write 0", "each[1]/twice[1]/sub/post write 0"}; !slices.Equal(o.acts, want) {
			t.Errorf("%s: it did %q, want %q", file, o.acts, want)
		}
	}
}
