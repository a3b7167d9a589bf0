package batch

import (
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"
)

// A checksum is an XXH64 in hexadecimal.
type checksum string

func checksumOf(sum uint64) checksum { return checksum(fmt.Sprintf("%016x", sum)) }

// checksum sums the input's first bytes, and leaves it at its start.
func (in *input) checksum(size int64) (checksum, error) {
	if err := in.rewind(); err != nil {
		return "", err
	}
	digest := xxhash.New()
	if _, err := io.Copy(digest, io.LimitReader(in, size)); err != nil {
		return "", err
	}
	return checksumOf(digest.Sum64()), in.rewind()
}

// beginsWith reports whether the input starts with what a conversion wrote.
func (in *input) beginsWith(c conversion) bool {
	if info, err := in.file.Stat(); c.Size == 0 || err == nil && info.Size() <= c.Size && !isCompressed(in.name) {
		return false
	}
	sum, _ := in.checksum(c.Size)
	return sum == c.After
}
