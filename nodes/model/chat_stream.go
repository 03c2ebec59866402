package model

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"
)

// eventField matches a line that only a stream of events has.
var eventField = regexp.MustCompile(`(?m)^(data|event|id|retry)?:`)

// read takes in the body of a 2xx reply, which should be a stream of events.
func (a *chatAnswer) read(body io.Reader) *Error {
	buffered := bufio.NewReaderSize(body, 16) // It only peeks: longer reads go past it.
	first, err := firstRune(buffered)
	switch {
	case err != nil:
		return readError(err)
	case first == '<':
		return rejected("the reply is an HTML page, not a model's answer (%s)", checkBaseURL)
	case first == '{', first == '[':
		return a.readWhole(buffered)
	}
	return a.readEvents(buffered)
}

// firstRune skips blank space and a byte order mark, and peeks at what follows.
func firstRune(r *bufio.Reader) (rune, error) {
	for {
		c, _, err := r.ReadRune()
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune(" \t\r\n\uFEFF", c) {
			return c, r.UnreadRune()
		}
	}
}

// readWhole serves a server that ignored "stream", or that sent its error with a 200.
func (a *chatAnswer) readWhole(body io.Reader) *Error {
	data, err := io.ReadAll(body)
	if err != nil {
		return readError(err)
	}
	if data[0] == '[' {
		return eventError(data)
	}
	if failure := a.add(data); failure != nil {
		return failure
	}
	if !a.chosen {
		return rejected("the reply is not a chat completion (%s): %s", checkBaseURL, data)
	}
	return nil
}

// readEvents reads to the end event, [DONE]. Not every server sends one, so a
// finish_reason will do if the body is then closed in good order.
func (a *chatAnswer) readEvents(body io.Reader) *Error {
	var last tail
	// The blank line completes a last event that lacks its own.
	source := io.MultiReader(io.TeeReader(body, &last), strings.NewReader("\n\n"))
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(source)})
	done := false
	for !done && events.Next() {
		event := events.Event()
		data := bytes.TrimSpace(event.Data)
		switch {
		case event.Type == "error":
			return eventError(data)
		case string(data) == "[DONE]":
			done = true
		case len(data) > 0 && event.Type != "ping":
			if failure := a.add(data); failure != nil {
				return failure
			}
		}
	}
	// Older builds of llama.cpp report a failure in a field named error, which the decoder skips.
	if _, after, found := bytes.Cut(append([]byte("\n"), last...), []byte("\nerror:")); found {
		line, _, _ := bytes.Cut(after, []byte("\n"))
		return eventError(line)
	}
	switch {
	case done, a.finish != "" && events.Err() == nil:
		return nil
	case events.Err() != nil:
		return readError(events.Err())
	case !a.chosen && !eventField.Match(last):
		return rejected("the reply is not a stream of events (%s)", checkBaseURL)
	}
	return readError(io.EOF)
}

func readError(err error) *Error {
	if _, over := errors.AsType[*http.MaxBytesError](err); over || errors.Is(err, bufio.ErrTooLong) {
		return rejected("the response is too large (over %d MB, or half of that in one line): set max_output_tokens", maxResponseBytes>>20)
	}
	failure := &Error{Kind: BrokenStream, Message: "the stream broke off before its end"}
	if !errors.Is(err, io.EOF) {
		failure.Message += ": " + err.Error()
	}
	return failure
}

const tailBytes = 4 << 10

// tail keeps at least the last tailBytes that were written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if len(*t) > 2*tailBytes {
		*t = append((*t)[:0], (*t)[len(*t)-tailBytes:]...)
	}
	*t = append(*t, p...)
	return len(p), nil
}
