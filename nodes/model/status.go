package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// maxRetryAfter keeps an absurd header from overflowing a Duration.
const maxRetryAfter = 24 * time.Hour

// noMoney tells an empty account from a rate limit, though both may come as 429.
// "Exceeded your current quota" is no sign: Gemini says it of a limit per minute.
var noMoney = regexp.MustCompile(`(?i)insufficient[_ ](quota|credit|balance|funds)|spend(ing)?[_ ](limit|cap)|credit[_ ]balance|credits are depleted|billing_(hard_limit|not_active|error)|specified (\w+ )?API usage limits`)

// tooLong has the words of OpenAI, OpenRouter and vLLM, Anthropic, llama.cpp, Ollama, and Gemini.
var tooLong = regexp.MustCompile(`(?i)context_length_exceeded|maximum (context|model) length|prompt is too long|` +
	`exceed(s|ed)?[_ ](the )?(available )?context[_ ](window|limit|size|length)|input token count.* exceeds`)

// StatusError classes a reply whose status is not 2xx.
func StatusError(status int, header http.Header, body []byte) *Error {
	said := readFault(body)
	e := &Error{Kind: Rejected, Status: status, RetryAfter: cmp.Or(retryAfter(header), said.retryDelay())}
	switch {
	case status == http.StatusPaymentRequired, status/100 == 4 && said.noMoney():
		e.Kind = NoQuota
	case status == http.StatusTooManyRequests:
		e.Kind = RateLimit
	case status == http.StatusRequestEntityTooLarge, said.tooLong():
		e.Kind = TooLong
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status >= 500:
		e.Kind = Overloaded
	}
	e.Message = strings.TrimSpace(fmt.Sprintf("the model server answered %d %s", status, http.StatusText(status)))
	if advice := advise(e, said); advice != "" {
		e.Message += " (" + advice + ")"
	}
	if said.Message != "" {
		e.Message += ": " + string(said.Message)
	}
	return e
}

func advise(e *Error, said fault) string {
	switch {
	case e.Kind == NoQuota:
		return "the account has no credit left"
	case e.Kind == TooLong:
		return "the request does not fit the model's context"
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden:
		return "check the connection's api_key"
	case e.Status == http.StatusNotFound && strings.Contains(strings.ToLower(string(said.Code+said.Message)), "model"):
		return "check the model's name"
	case e.Status == http.StatusNotFound, e.Status == http.StatusMethodNotAllowed:
		return checkBaseURL
	}
	return ""
}

const checkBaseURL = "check the connection's base_url, which usually ends in /v1"

// eventError classes an error that came after a 200.
func eventError(data []byte) *Error {
	said := readFault(data)
	e := &Error{Kind: BrokenStream, Message: "the model server failed while answering: " + string(cmp.Or(said.Message, "it gave no reason"))}
	switch {
	case said.noMoney():
		e.Kind = NoQuota
	case said.Code == "429", strings.Contains(string(said.Code+said.Type), "rate_limit"):
		e.Kind, e.RetryAfter = RateLimit, said.retryDelay()
	case said.tooLong():
		e.Kind = TooLong
	case said.Type == "overloaded_error":
		e.Kind = Overloaded
	}
	return e
}

func reportsError(body []byte) bool {
	var wrapped struct{ Error json.RawMessage }
	return json.Unmarshal(body, &wrapped) == nil && present(wrapped.Error)
}

// fault is what a server says of a failure. Code is a word at OpenAI and a number at llama.cpp.
type fault struct {
	Message looseText `json:"message"`
	Code    looseText `json:"code"`
	Type    looseText `json:"type"`
	Details []struct {
		RetryDelay string `json:"retryDelay"`
	} `json:"details"`
}

// readFault finds the fault in a body: bare, under "error" or "detail", in a list of
// one (Gemini), or as plain text. It drops HTML.
func readFault(body []byte) fault {
	body = bytes.TrimSpace(body)
	var list []json.RawMessage
	var wrapped struct{ Error, Detail json.RawMessage }
	var said fault
	switch {
	case bytes.HasPrefix(body, []byte("<")):
		return fault{Message: "an HTML page"}
	case json.Unmarshal(body, &list) == nil && len(list) == 1:
		body = list[0]
	}
	if json.Unmarshal(body, &wrapped) == nil {
		// A field of an unexpected type is skipped, and the others are still filled.
		_ = json.Unmarshal(body, &said)
		for _, inner := range []json.RawMessage{wrapped.Error, wrapped.Detail} {
			if said.Message == "" && present(inner) {
				body = inner
				_ = json.Unmarshal(body, &said)
			}
		}
	}
	if said.Message == "" && json.Unmarshal(body, &said.Message) != nil {
		said.Message = looseText(body)
	}
	return said
}

func (f fault) noMoney() bool {
	return noMoney.MatchString(string(f.Code + " " + f.Type + " " + f.Message))
}

func (f fault) tooLong() bool {
	return tooLong.MatchString(string(f.Code + " " + f.Type + " " + f.Message))
}

// retryDelay reads Gemini's RetryInfo, which it sends in place of a header.
func (f fault) retryDelay() time.Duration {
	for _, detail := range f.Details {
		if d, err := time.ParseDuration(detail.RetryDelay); err == nil && d > 0 {
			return min(d, maxRetryAfter)
		}
	}
	return 0
}

func retryAfter(header http.Header) time.Duration {
	number := func(name string, unit time.Duration) time.Duration {
		if n, err := strconv.ParseFloat(header.Get(name), 64); err == nil && n > 0 {
			return time.Duration(min(n*float64(unit), float64(maxRetryAfter)))
		}
		return 0
	}
	at, err := http.ParseTime(header.Get("Retry-After"))
	var until time.Duration
	if err == nil {
		// The server's own clock, if it tells it, is the one that the date is on.
		now, err := http.ParseTime(header.Get("Date"))
		if err != nil {
			now = time.Now()
		}
		until = min(max(at.Sub(now), 0), maxRetryAfter)
	}
	return cmp.Or(number("Retry-After-Ms", time.Millisecond), number("Retry-After", time.Second), until)
}

// looseText is a string, or the JSON text of whatever a server sent in its place.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	if present(data) {
		*t = looseText(data)
	}
	return nil
}

func present(data json.RawMessage) bool { return len(data) > 0 && string(data) != "null" }
