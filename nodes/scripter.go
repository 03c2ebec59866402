package nodes

import (
	"encoding/json"
	"io"
)

// Scripter is a node that acts on the outside, and can turn what a journal has of an attempt back into a fixture's entry.
type Scripter interface {
	// Script reports false for a failure that no reply of the receiver's explains.
	Script(attempt Attempted) (Scripted, bool)
}

// Attempted is what a journal has of one attempt: a receipt or an error.
type Attempted struct {
	Receipt json.RawMessage
	Error   *Error
	// Bytes gives those of a file in the receipt.
	Bytes func(File) []byte
}

// Scripted is an entry of a fixture's replies. What is zero is left out.
type Scripted struct {
	Status  int
	Headers map[string]string
	// Body is the reply's as it came, and Parsed as its node read it. Either may be a File instead.
	Body, Parsed json.RawMessage
	File         *File
	// Result and Declined answer an Errand.
	Result   json.RawMessage
	Declined string
}

// ScriptedBody is the body of a fixture's HTTP reply. If Parsed is set, a node takes that for what it would have read.
type ScriptedBody struct {
	io.ReadCloser
	Parsed json.RawMessage
}
