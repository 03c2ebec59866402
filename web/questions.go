package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"tenon/runtime"
)

type questionInput struct {
	ID       string `path:"id"`
	Question string `path:"question"`
}

func (s *Server) questionRoutes(api huma.API) {
	var questions runtime.Questions
	handle(s, api, viewers(operation("listQuestions", "GET /questions", "List what all runs wait for a person to decide")),
		func(ctx context.Context, in *Paging) (*reply[runtime.QuestionPage], error) {
			page, err := questions.List(ctx, s.engine, in.Cursor, in.Limit)
			return &reply[runtime.QuestionPage]{page}, err
		})
	handle(s, api, orLimited(ownRun, viewers(operation("getQuestion", "GET /runs/{id}/questions/{question}", "Read a question, and what has become of it"))), s.getQuestion)
}

func (s *Server) getQuestion(ctx context.Context, in *questionInput) (*reply[runtime.Question], error) {
	question, err := s.engine.Question(ctx, in.ID, in.Question)
	return &reply[runtime.Question]{question}, err
}
