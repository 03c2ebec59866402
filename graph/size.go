package graph

import (
	"math"

	"github.com/dustin/go-humanize"
)

// Size is a setting that counts bytes, such as 500kB or 10MiB. Once set, it is above zero.
type Size int

func (*Size) form() Form { return Form{Type: "string"} }

func (v *Size) decode(d *decoder, t *Tree) {
	bytes, err := humanize.ParseBytes(AsText(t.Scalar))
	if err != nil || bytes == 0 {
		d.invalid(t, "must be a size above zero, such as 500kB or 10MiB, not %.40s", t.JSON())
		return
	}
	*v = Size(min(bytes, math.MaxInt))
}

func (v Size) String() string {
	if v%1000 == 0 && v%1024 != 0 || v%1_000_000 == 0 {
		return humanize.Bytes(uint64(v))
	}
	return humanize.IBytes(uint64(v))
}
