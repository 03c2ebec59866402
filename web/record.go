package web

import (
	"context"
	"errors"
	"net/http"

	"tenon/fixtures"
)

type recordInput struct {
	ID     string `path:"id"`
	Beside bool   `query:"beside" doc:"Also give what belongs beside the fixture in a folder: the graphs, and large files, which it then names and does not hold."`
}

func (t tester) recordRun(ctx context.Context, in *recordInput) (*reply[fixtures.Recording], error) {
	recording, err := t.record(ctx, in.ID, in.Beside)
	return &reply[fixtures.Recording]{recording}, err
}

// record takes a slot, since a recording is run before it is handed over.
func (t tester) record(ctx context.Context, id string, beside bool) (recording fixtures.Recording, err error) {
	err = t.bounded(ctx, func(ctx context.Context) (err error) {
		recording, err = fixtures.Record(ctx, t.engine, t.types, id, beside)
		return err
	})
	if errors.Is(err, errOutOfTime) {
		err = refuse(http.StatusUnprocessableEntity, "not_recordable", "the run takes more than %s to record, so it is too long for a case", t.limit)
	}
	return recording, err
}
