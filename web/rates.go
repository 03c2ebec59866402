package web

import (
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// DefaultRateLimit is how many requests a second one key, person or webhook may make of one process.
	DefaultRateLimit = 20_000
	// callerBurst is how many seconds' worth of them may come at once.
	callerBurst = 5

	strangerRate, strangerBurst = 20, 200

	sweepEvery = 10 * time.Second
)

// rates counts requests by name, in this process's memory.
type rates struct {
	perSecond, burst int

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	swept   time.Time
}

func newRates(perSecond, burst int) *rates {
	return &rates{perSecond: perSecond, burst: burst, buckets: map[string]*rate.Limiter{}}
}

// admit counts a request, or refuses it.
func (r *rates) admit(name string) error {
	if r.allow(name, time.Now()) {
		return nil
	}
	return refuse(http.StatusTooManyRequests, "rate_limited", "more than %d requests a second", r.perSecond).after(time.Second)
}

func (r *rates) allow(name string, now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Sub(r.swept) > sweepEvery { // A full bucket is as good as none.
		maps.DeleteFunc(r.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(r.burst) })
		r.swept = now
	}
	bucket := r.buckets[name]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(r.perSecond), r.burst)
		r.buckets[name] = bucket
	}
	return bucket.AllowN(now, 1)
}
