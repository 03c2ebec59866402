package nodes

import (
	"encoding/json"
	"errors"
	"fmt"

	"tenon/graph"
	"tenon/nodes/model"
)

// Error is a node's failure, as it flows to an error port and shows on a run.
type Error struct {
	Code    string          `json:"code" doc:"Stable name of the cause."`
	Message string          `json:"message"`
	Node    string          `json:"node,omitempty"`
	Details json.RawMessage `json:"details,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Full gives the error as a person reads it: with its node, if it has one, and its code.
func (e *Error) Full() string {
	if e.Node == "" {
		return fmt.Sprintf("%s [%s]", e.Message, e.Code)
	}
	return fmt.Sprintf("%s: %s [%s]", e.Node, e.Message, e.Code)
}

// Errorf makes an Error with a stable code.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError returns a copy of the Error in err, or gives err a code.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return new(*known)
	}
	if _, ok := errors.AsType[*graph.RenderError](err); ok {
		return &Error{Code: "expression_failed", Message: err.Error()}
	}
	if _, ok := errors.AsType[*model.Error](err); ok {
		return &Error{Code: ProviderError, Message: err.Error()}
	}
	return &Error{Code: "internal", Message: err.Error()}
}
