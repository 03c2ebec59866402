package web

import (
	"cmp"
	"context"
	"errors"

	"tenon/nodes"
	"tenon/nodes/tool"
)

type connectionTestRequest struct {
	tool.Probe
	Secret string `json:"secret,omitempty" writeOnly:"true" maxLength:"16384" doc:"A token to send in place of the connection's own, as a run's secrets are. It is not kept."`
}

type testConnectionInput struct {
	Name string `path:"name"`
	Body *connectionTestRequest
}

type connectionTest struct {
	OK   bool   `json:"ok"`
	Code string `json:"code,omitempty" doc:"Of a failure."`
	tool.Finding
}

// testConnection answers 200 whatever the test found: it is the connection that failed, and not the request.
func (s *Server) testConnection(ctx context.Context, in *testConnectionInput) (*reply[connectionTest], error) {
	info, err := s.connection(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	req, result := cmp.Or(in.Body, &connectionTestRequest{}), connectionTest{OK: true}
	err = s.engine.Reach(ctx, info, req.Secret, func(attempt nodes.Attempt) (err error) {
		result.Finding, err = req.Run(ctx, attempt)
		return err
	})
	if failure, ok := errors.AsType[*nodes.Error](err); ok {
		result, err = connectionTest{Code: failure.Code, Finding: tool.Finding{Message: failure.Message}}, nil
	}
	return &reply[connectionTest]{result}, err
}
