package web

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
)

// argonCost is stored with each hash, so that it can be raised for new ones.
type argonCost struct {
	memoryKiB, passes uint32
	threads           uint8
}

var currentCost = argonCost{memoryKiB: 19 << 10, passes: 2, threads: 1}

const costFormat = "m=%d,t=%d,p=%d"

// passwords hashes with Argon2id, in the PHC string format. Its slots bound the
// memory that callers who have not signed in can make the server use.
type passwords struct{ slots chan struct{} }

func newPasswords() passwords { return passwords{slots: make(chan struct{}, 2)} }

func (p passwords) hash(password string) string {
	salt := make([]byte, 16)
	_, _ = rand.Read(salt) // It cannot fail.
	return p.derive(password, salt, currentCost)
}

// verify does the same work for an empty hash, so that its time does not tell which emails have an account.
func (p passwords) verify(password, hash string) bool {
	salt, cost, ok := parseHash(hash)
	if !ok {
		salt, cost = make([]byte, 16), currentCost
	}
	return subtle.ConstantTimeCompare([]byte(p.derive(password, salt, cost)), []byte(hash)) == 1
}

func (p passwords) derive(password string, salt []byte, cost argonCost) string {
	p.slots <- struct{}{}
	defer func() { <-p.slots }()
	key := argon2.IDKey([]byte(password), salt, cost.passes, cost.memoryKiB, cost.threads, 32)
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, cost.memoryKiB, cost.passes, cost.threads,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(key))
}

func parseHash(hash string) (salt []byte, cost argonCost, ok bool) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		return nil, cost, false
	}
	if _, err := fmt.Sscanf(parts[3], costFormat, &cost.memoryKiB, &cost.passes, &cost.threads); err != nil {
		return nil, cost, false
	}
	salt, err := base64.RawStdEncoding.DecodeString(parts[4])
	return salt, cost, err == nil && cost.passes > 0 && cost.threads > 0
}
