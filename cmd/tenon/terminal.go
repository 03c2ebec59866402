package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
)

// Results go to stdout, and all else to stderr.
var stdout, stderr = &printer{to: os.Stdout}, &printer{to: os.Stderr}

// A printer is the one way to the terminal. Models, servers and files choose much
// of what is printed, so it passes on no character that a terminal would obey.
type printer struct {
	mu sync.Mutex
	to io.Writer
	// err is the first failure to print.
	err error
}

func (p *printer) printf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := io.WriteString(p.to, inert(fmt.Sprintf(format, args...)))
	p.err = cmp.Or(p.err, err)
}

// json prints a value indented.
func (p *printer) json(v any) { p.printf("%s\n", indented(v, "")) }

func indented(v any, prefix string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(v); err != nil {
		return fmt.Sprintf("%q", err)
	}
	return prefix + strings.TrimSuffix(b.String(), "\n")
}

// inert spells out control characters, and those that reorder text, as JSON
// does. Applied to JSON, it therefore keeps the value.
func inert(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// oneLine keeps another's text from passing for a line of Tenon's.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
