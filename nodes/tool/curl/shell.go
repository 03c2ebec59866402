package curl

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	prompt  = regexp.MustCompile(`^[\s\x{FEFF}]*(?:[$%>] )?`)
	program = regexp.MustCompile(`^(?:\S*/)?curl(?:\.exe)?$`)
	// Web pages leave spaces after a line's backslash, and indent with ones that do not break.
	continuation = regexp.MustCompile(`\\[ \t\x{A0}]*\n\x{A0}[ \t\x{A0}]*|\\[ \t\x{A0}]+\n`)
	windowsStyle = regexp.MustCompile(`^curl(?:\.exe)? \^"| [\^` + "`" + `]\n`)

	bareEscape   = regexp.MustCompile(`(?s)\\(.)`)
	quotedEscape = regexp.MustCompile("\\\\([\"\\\\$`])")
	hereEscape   = regexp.MustCompile("\\\\([\\\\$`])")
	// browserEscape finds a character that a browser wrote as a UTF-16 pair or a Latin-1 byte. It also matches \\, to pass over it.
	browserEscape = regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][[:xdigit:]]{3}|\\x[89a-fA-F][[:xdigit:]]`)
)

// A shell splits a command into words. It runs nothing and expands nothing.
type shell struct {
	*notes
	source string
	// stdin is the command's here-document, if it has one.
	stdin *string
}

// arguments returns the words after curl.
func (s *shell) arguments(command string) ([]string, error) {
	command = strings.TrimSpace(prompt.ReplaceAllString(strings.ReplaceAll(command, "\r\n", "\n"), ""))
	if windowsStyle.MatchString(command) {
		return nil, errors.New("this is written for cmd or PowerShell; copy it as cURL for bash (POSIX)")
	}
	s.source = continuation.ReplaceAllString(command, "\\\n")
	file, err := syntax.NewParser().Parse(strings.NewReader(s.source), "")
	if err != nil {
		return nil, fmt.Errorf("a shell could not read the command, at line and column %w", err)
	}
	if len(file.Stmts) == 0 {
		return nil, errors.New("paste a command that starts with curl")
	}
	statement := file.Stmts[0]
	for pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok; pipe, ok = statement.Cmd.(*syntax.BinaryCmd) {
		statement = pipe.X
		s.note("What follows the curl command on its line was left out.")
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	switch {
	case !ok || len(call.Args) == 0 || !program.MatchString(call.Args[0].Lit()):
		return nil, errors.New("paste a command that starts with curl")
	case statement.Background:
		return nil, errors.New("an & outside quotes ends the command; put the URL or the data in quotes")
	case len(file.Stmts) > 1:
		return nil, fmt.Errorf(`a second command starts on line %d; paste one, and end each of its lines but the last with \`, file.Stmts[1].Pos().Line())
	}
	if err := s.redirect(statement.Redirs); err != nil {
		return nil, err
	}
	var words []string
	for _, word := range call.Args[1:] {
		words = append(words, s.text(word.Parts, bareEscape))
	}
	return words, nil
}

func (s *shell) redirect(redirects []*syntax.Redirect) error {
	for _, r := range redirects {
		switch {
		case r.Op == syntax.RdrIn:
			return errors.New("a < outside quotes reads a file; if it starts a placeholder, fill that in or put it in quotes")
		case r.Op == syntax.WordHdoc:
			s.stdin = new(s.text(r.Word.Parts, bareEscape) + "\n")
		case r.Hdoc == nil:
			s.note("The redirection of curl's output was left out. To keep the reply as a file, set response: file.")
		case r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`): // A quoted delimiter turns escapes off.
			s.stdin = new(r.Hdoc.Lit())
		default:
			s.stdin = new(s.text(r.Hdoc.Parts, hereEscape))
		}
	}
	return nil
}

// text joins the parts of a word. escape matches a backslash that counts there, and its character.
func (s *shell) text(parts []syntax.WordPart, escape *regexp.Regexp) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(escape.ReplaceAllString(part.Value, "$1"))
		case *syntax.DblQuoted:
			b.WriteString(s.text(part.Parts, quotedEscape))
		case *syntax.SglQuoted:
			if part.Dollar {
				b.WriteString(s.dollarQuoted(part.Value))
			} else {
				b.WriteString(part.Value)
			}
		default:
			b.WriteString(s.source[part.Pos().Offset():part.End().Offset()])
			s.note("The shell's variables and commands, such as $NAME, were not expanded. Replace any that remain in the settings.")
		}
	}
	return b.String()
}

func (s *shell) dollarQuoted(written string) string {
	unescape := func(text string) string {
		text, _, _ = expand.Format(new(expand.Config), text, nil) // With no arguments, it has no verbs to fail on.
		return text
	}
	isUTF8 := utf8.ValidString(unescape(written))
	if !isUTF8 {
		s.note("Bytes that are not UTF-8 were read as Latin-1 text. To send binary data, use body_type: file.")
	}
	return unescape(browserEscape.ReplaceAllStringFunc(written, func(escape string) string {
		switch {
		case escape[1] == 'u':
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape)
		case escape[1] == 'x' && !isUTF8:
			escape = `\u00` + escape[2:]
		}
		return escape
	}))
}
