package model

import "time"

// Kind classes a failed attempt.
type Kind string

// Kinds that another attempt may cure.
const (
	RateLimit    Kind = "rate_limit"
	Overloaded   Kind = "overloaded"
	Unreachable  Kind = "unreachable"
	BrokenStream Kind = "broken_stream"
	Empty        Kind = "empty"
)

// Kinds that another attempt cannot cure.
const (
	Rejected Kind = "rejected"
	NoQuota  Kind = "no_quota"
	// TooLong is a request that does not fit the model's context.
	TooLong Kind = "too_long"
)

// Error is a failed attempt. It never holds a credential.
type Error struct {
	Kind Kind
	// Status is the HTTP status, or 0 if there was none.
	Status  int
	Message string
	// RetryAfter is the wait that the provider asked for, or 0.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// Recoverable reports whether the same request may succeed later.
func (e *Error) Recoverable() bool {
	return e.Kind != Rejected && e.Kind != NoQuota && e.Kind != TooLong
}
