package web

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"tenon/runtime"
)

// RetryRequest is the body of a retry.
type RetryRequest struct {
	Version   int               `json:"version,omitempty" minimum:"0" doc:"Left out, the document that the old run ran."`
	Draft     bool              `json:"draft,omitempty" doc:"Run the graph's draft instead."`
	Input     json.RawMessage   `json:"input,omitempty" doc:"Left out, the old run's."`
	Evidence  []string          `json:"evidence,omitempty" maxItems:"100" doc:"What has been learned since it failed."`
	StartOver bool              `json:"start_over,omitempty" doc:"Carry nothing over."`
	Secrets   map[string]string `json:"secrets,omitempty" writeOnly:"true" doc:"As at a start. The old run's are erased, so each must be given again."`
}

type retryInput struct {
	ID   string `path:"id"`
	Wait wait   `query:"wait"`
	Body *RetryRequest
}

type previewRetryInput struct {
	ID   string `path:"id"`
	Body *RetryRequest
}

func (s *Server) recoveryRoutes(api huma.API) {
	handle(s, api, orLimited(ownRun, viewers(operation("diagnoseRun", "GET /runs/{id}/diagnosis", "Read what a failed run's journal shows, and what could explain it"))), s.diagnoseRun)
	handle(s, api, starts(api, orLimited(ownRun, builders(operation("retryRun", "POST /runs/{id}/retry", "Retry a failed or cancelled run, as a new one")))), s.retryRun)

	preview := operation("previewRetry", "POST /runs/{id}/retry/preview", "Say what a retry would carry over and change, without making it")
	preview.MaxBodyBytes = largeBody
	handle(s, api, builders(preview), s.previewRetry)
}

func (s *Server) diagnoseRun(ctx context.Context, in *idInput) (*reply[runtime.Diagnosis], error) {
	diagnosis, err := s.engine.Diagnose(ctx, in.ID)
	return &reply[runtime.Diagnosis]{diagnosis}, err
}

func (s *Server) retryRun(ctx context.Context, in *retryInput) (*startReply, error) {
	retry, err := s.retryOf(ctx, in.ID, in.Body)
	if err != nil {
		return nil, err
	}
	ctx, patience, done := s.waiting(ctx, in.Wait)
	defer done()
	return started(s.engine.Retry(ctx, in.ID, retry, patience))
}

func (s *Server) previewRetry(ctx context.Context, in *previewRetryInput) (*reply[runtime.RetryPreview], error) {
	retry, err := s.retryOf(ctx, in.ID, in.Body)
	if err != nil {
		return nil, err
	}
	preview, err := s.engine.PreviewRetry(ctx, in.ID, retry)
	return &reply[runtime.RetryPreview]{preview}, err
}

// retryOf reads a request to retry the run id.
func (s *Server) retryOf(ctx context.Context, id string, body *RetryRequest) (runtime.Retry, error) {
	req := cmp.Or(body, &RetryRequest{})
	if err := s.mayGiveFiles(ctx, req.Input); err != nil {
		return runtime.Retry{}, err
	}
	retry := runtime.Retry{Input: req.Input, Evidence: req.Evidence, StartOver: req.StartOver, Secrets: req.Secrets}
	if !req.Draft && req.Version == 0 {
		return retry, nil
	}
	old, err := s.store.Run(ctx, id)
	if err != nil {
		return retry, missing(err, noRun, id)
	}
	chosen := runtime.Start{Graph: old.Graph}
	err = s.chooseDocument(ctx, &runRequest{Version: req.Version, Draft: req.Draft}, &chosen)
	retry.Source, retry.Version = chosen.Source, chosen.Version
	return retry, err
}
