package runtime

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tenon/store"
)

// A page of a search reads at most searchBatches times searchBatch runs, and searchSize bytes of each one's input and end.
const searchBatch, searchBatches, searchSize = 200, 5, 32 << 10

// ListedRun is a run in a list.
type ListedRun struct {
	RunSummary
	Gist      string     `json:"gist,omitempty" doc:"The start of its input, or in a search the words around a match in its input, output or error."`
	Failure   string     `json:"failure,omitempty" doc:"The start of its error's message."`
	Questions int        `json:"questions,omitempty" doc:"While it is waiting: how many it has for a person."`
	WakesAt   *time.Time `json:"wakes_at,omitempty" doc:"While it is waiting for no person: until when."`
}

// RunPage is a page of a list of runs.
type RunPage struct {
	Runs       []ListedRun `json:"runs" doc:"Newest first."`
	NextCursor string      `json:"next_cursor,omitempty" doc:"Absent on the last page. A page that has one may be short, or empty."`
	SearchedTo *time.Time  `json:"searched_to,omitempty" doc:"On a page that is short but not the last: how far back it looked."`
}

// Search returns a page of the runs that pass a filter and have every word of a text, in any case: in their
// id, graph, user or conversation, or in a value of their input, output or error. Its cost is bounded.
func (e *Engine) Search(ctx context.Context, f store.RunFilter, text string) (RunPage, error) {
	words := strings.Fields(strings.ToLower(text))
	page, limit, batches := RunPage{Runs: []ListedRun{}, NextCursor: f.Cursor}, f.Limit, 1
	if len(words) > 0 {
		f.Limit, batches = searchBatch, searchBatches
	}
	if f.Cursor == "" && len(words) == 1 && uuid.Validate(words[0]) == nil {
		if found, err := e.searchID(ctx, f, words[0]); err != nil || len(found) > 0 {
			return RunPage{Runs: found}, err
		}
	}
	for range batches {
		f.Cursor = page.NextCursor
		rows, next, err := e.store.ScanRuns(ctx, f)
		if err != nil {
			return page, err
		}
		found, err := e.sift(ctx, rows, words)
		if err != nil {
			return page, err
		}
		if page.Runs, page.NextCursor = append(page.Runs, found...), next; len(page.Runs) > limit {
			page.Runs, page.NextCursor = page.Runs[:limit], page.Runs[limit-1].ID
		}
		if len(page.Runs) == limit || next == "" {
			return page, nil
		}
	}
	if id, err := uuid.Parse(page.NextCursor); err == nil {
		page.SearchedTo = new(time.Unix(id.Time().UnixTime()).UTC())
	}
	return page, nil
}

// searchID finds a run by its whole id, however old it is.
func (e *Engine) searchID(ctx context.Context, f store.RunFilter, id string) ([]ListedRun, error) {
	if _, err := e.store.Run(ctx, id); errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	f.Cursor, f.Limit = id+"0", 1 // No id sorts between the two.
	rows, _, err := e.store.ScanRuns(ctx, f)
	if err != nil {
		return nil, err
	}
	return e.sift(ctx, slices.DeleteFunc(rows, func(row store.Run) bool { return row.ID != id }), nil)
}

// sift lists the rows that have all the words.
func (e *Engine) sift(ctx context.Context, rows []store.Run, words []string) (found []ListedRun, err error) {
	if len(rows) == 0 {
		return nil, nil
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	ends, err := e.store.Bookends(ctx, ids, searchSize)
	for _, row := range rows {
		if run, ok := listed(row, ends[row.ID], words); ok {
			found = append(found, run)
		}
	}
	return found, err
}

func listed(row store.Run, ends store.Bookends, words []string) (_ ListedRun, matches bool) {
	run := ListedRun{RunSummary: summarize(row)}
	var input []scalar
	var values []string
	for v := range scalars(ends.FirstData) {
		if v.field == "input" {
			input, values = append(input, v), append(values, v.text)
		}
	}
	run.Gist = gistOf(input)

	waits := run.Status == Waiting && ends.LastType == eventRunWaiting
	if waits || ends.LastType == eventRunFinished {
		for v := range scalars(ends.LastData) {
			switch {
			case v.field == "pending":
				run.Questions++
			case v.field == "error" && v.key == "message" && run.Failure == "":
				run.Failure = gist(v.text, 0)
			}
			if v.field == "error" || v.field == "output" {
				values = append(values, v.text)
			}
		}
	}
	if waits && run.Questions == 0 {
		run.WakesAt = row.WakeAt
	}
	if len(words) == 0 {
		return run, true
	}

	text := strings.Join(values, " · ")
	lower, names := strings.ToLower(text), strings.ToLower(strings.Join([]string{row.ID, row.Graph, row.User, row.Conversation}, " "))
	for _, word := range slices.Backward(words) {
		if at := strings.Index(lower, word); at >= 0 {
			run.Gist = gist(text, len([]rune(lower[:at])))
		} else if !strings.Contains(names, word) {
			return run, false
		}
	}
	return run, true
}
