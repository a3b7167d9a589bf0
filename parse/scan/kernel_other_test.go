//go:build !amd64 || purego

package scan

import "testing"

// eachKernel runs test with the one set of kernels that this build has.
func eachKernel(t *testing.T, test func(t *testing.T)) { test(t) }
