//go:build !purego

package scan

import "testing"

// eachKernel runs test with every set of kernels that this machine has.
func eachKernel(t *testing.T, test func(t *testing.T)) {
	avx2, avx512 := useAVX2, useAVX512
	defer func() { useAVX2, useAVX512 = avx2, avx512 }()
	if avx512 {
		t.Run("avx512", test)
	}
	if useAVX512 = false; avx2 {
		t.Run("avx2", test)
	}
	useAVX2 = false
	t.Run("portable", test)
}
