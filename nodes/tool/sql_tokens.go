package tool

import (
	"regexp"
	"strings"
)

type sqlKind int

const (
	sqlSign sqlKind = iota
	sqlSpace
	sqlComment
	sqlString
	sqlQuotedName
	sqlWord
	sqlPlaceholder
)

type sqlToken struct {
	kind sqlKind
	text string
}

const (
	sqlLetter  = `A-Za-z_\x{80}-\x{10FFFF}`
	sqlEscaped = `'(?:[^'\\]|\\.|'')*`
	// A string goes on after a line break, and keeps its kind.
	sqlContinued = `'(?:[ \t\f\v]|--[^\r\n]*)*[\r\n](?:[\s\v]|--[^\r\n]*[\r\n])*`
)

// sqlPatterns follow Postgres's lexer, with standard_conforming_strings on. What is left open runs to the end.
var sqlPatterns = []struct {
	kind    sqlKind
	pattern *regexp.Regexp
}{
	{sqlSpace, regexp.MustCompile(`^[\s\v]+`)},
	{sqlComment, regexp.MustCompile(`^--[^\r\n]*`)},
	{sqlString, regexp.MustCompile(`(?s)^[eE]` + sqlEscaped + `(?:` + sqlContinued + sqlEscaped + `)*'?`)},
	{sqlString, regexp.MustCompile(`^'(?:[^']|'')*'?`)},
	{sqlQuotedName, regexp.MustCompile(`^(?:[uU]&)?"(?:[^"]|"")*"?`)},
	{sqlWord, regexp.MustCompile(`^[` + sqlLetter + `][0-9$` + sqlLetter + `]*`)},
	{sqlPlaceholder, regexp.MustCompile(`^\$[0-9]+`)},
	{sqlSign, regexp.MustCompile(`^[0-9]+`)},
}

var sqlDollarQuote = regexp.MustCompile(`^\$(?:[` + sqlLetter + `][0-9` + sqlLetter + `]*)?\$`)

// sqlTokens splits a query, and loses none of it.
func sqlTokens(query string) (tokens []sqlToken) {
	for query != "" {
		kind, length := nextSQLToken(query)
		tokens, query = append(tokens, sqlToken{kind, query[:length]}), query[length:]
	}
	return tokens
}

func nextSQLToken(query string) (kind sqlKind, length int) {
	if strings.HasPrefix(query, "/*") {
		return sqlComment, sqlCommentLength(query)
	}
	if quote := sqlDollarQuote.FindString(query); quote != "" {
		_, rest, _ := strings.Cut(query[len(quote):], quote)
		return sqlString, len(query) - len(rest)
	}
	for _, p := range sqlPatterns {
		if match := p.pattern.FindString(query); match != "" {
			return p.kind, len(match)
		}
	}
	return sqlSign, 1
}

// sqlCommentLength measures a block comment, which may hold others.
func sqlCommentLength(query string) int {
	for at, depth := 0, 0; at+2 <= len(query); {
		switch query[at : at+2] {
		case "/*":
			at, depth = at+2, depth+1
		case "*/":
			if at, depth = at+2, depth-1; depth == 0 {
				return at
			}
		default:
			at++
		}
	}
	return len(query)
}
