package web

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/nodes/model"
	"tenon/runtime"
)

// chatCompletion is a whole answer, or a chunk of one.
type chatCompletion struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Created int64        `json:"created"`
	Model   string       `json:"model"`
	Choices []chatChoice `json:"choices"`
	Usage   *chatUsage   `json:"usage,omitempty"`
	Tenon   *chatRun     `json:"tenon,omitempty"`
}

// chatRun lets a program tell an answer from the notice that the run is waiting.
type chatRun struct {
	Run    string         `json:"run"`
	Status runtime.Status `json:"status"`
}

type chatChoice struct {
	Index        int       `json:"index"`
	Message      *chatText `json:"message,omitempty"`
	Delta        *chatText `json:"delta,omitempty"`
	FinishReason *string   `json:"finish_reason"`
}

type chatText struct {
	Role    string  `json:"role,omitempty"`
	Content *string `json:"content,omitempty"`
}

type chatUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	Details    struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

func chatUsageOf(u *model.Usage) *chatUsage {
	if u == nil {
		return nil
	}
	usage := &chatUsage{Prompt: u.InputTokens, Completion: u.OutputTokens, Total: u.InputTokens + u.OutputTokens}
	usage.Details.Cached = u.CacheReadTokens
	return usage
}

func completionOf(run *runtime.Run, object string, choices ...chatChoice) chatCompletion {
	c := chatCompletion{ID: "chatcmpl-" + run.ID, Object: object, Created: run.CreatedAt.Unix(), Model: run.Graph, Choices: list(choices)}
	if len(choices) > 0 && choices[0].FinishReason != nil {
		c.Tenon = &chatRun{run.ID, run.Status}
	}
	return c
}

type chatError struct {
	Error struct {
		Message string  `json:"message"`
		Type    string  `json:"type"`
		Param   *string `json:"param"`
		Code    string  `json:"code"`
	} `json:"error"`
}

func chatErrorOf(p *httpProblem) (status int, e chatError) {
	e.Error.Message, e.Error.Type, e.Error.Code = p.Detail, "invalid_request_error", p.Code
	switch status = p.Status; {
	case status == http.StatusUnprocessableEntity:
		status = http.StatusBadRequest
	case status == http.StatusUnauthorized:
		e.Error.Code = "invalid_api_key"
	case status == http.StatusTooManyRequests:
		e.Error.Type = "rate_limit_error"
	case status >= http.StatusInternalServerError:
		e.Error.Type = "server_error"
	}
	return status, e
}

// chatStream writes an answer in chunks. The protocol cannot take text back.
type chatStream struct {
	sseViewer
	run *runtime.Run
	// speaker is the node whose text is sent as it is written, or "".
	speaker string
	// says is its text now, and sent is what the client has. They part if the provider's stream breaks.
	says, sent []byte
}

func (s *Server) streamChat(c *gin.Context, run *runtime.Run, speaker string, withUsage bool) {
	out := &chatStream{sseViewer: openEvents(c), run: run, speaker: speaker}
	if out.chunk(chatText{Role: "assistant", Content: new("")}, nil) != nil {
		return
	}
	out.run = s.attend(c.Request.Context(), c, run, attendant{hear: out.hear, keepAlive: out.ping})
	_ = out.end(withUsage) // The client has gone, and the run goes on.
}

func (s *chatStream) hear(e runtime.PublicEvent) error {
	switch {
	case e.Data.Node != s.speaker:
	case e.Type == runtime.PublicWithdrawn:
		s.says = nil
	case e.Type == runtime.PublicDelta:
		if s.says = append(s.says, e.Data.Text...); bytes.HasPrefix(s.says, s.sent) {
			return s.extend(string(s.says[len(s.sent):]))
		}
	}
	return nil
}

func (s *chatStream) extend(text string) error {
	if text == "" {
		return nil
	}
	s.sent = append(s.sent, text...)
	return s.chunk(chatText{Content: &text}, nil)
}

func (s *chatStream) end(withUsage bool) error {
	text, problem := chatAnswer(s.run)
	rest, follows := strings.CutPrefix(text, string(s.sent))
	if problem == nil && !follows {
		problem = refuse(http.StatusBadGateway, "answer_changed",
			"the model's stream broke, and its next attempt said something else: discard this text; run %s has the answer", s.run.ID)
	}
	if problem != nil {
		_, e := chatErrorOf(problem)
		return s.data(graph.JSON(e))
	}
	err := errors.Join(s.extend(rest), s.chunk(chatText{}, new("stop")))
	if last := completionOf(s.run, "chat.completion.chunk"); withUsage && s.run.Usage != nil {
		last.Usage = chatUsageOf(s.run.Usage)
		err = errors.Join(err, s.data(graph.JSON(last)))
	}
	return errors.Join(err, s.data([]byte("[DONE]")))
}

func (s *chatStream) chunk(delta chatText, finish *string) error {
	return s.data(graph.JSON(completionOf(s.run, "chat.completion.chunk", chatChoice{Delta: &delta, FinishReason: finish})))
}

func (s *chatStream) data(text []byte) error { return s.write(fmt.Appendf(nil, "data: %s\n\n", text)) }
