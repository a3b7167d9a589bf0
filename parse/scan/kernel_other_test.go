//go:build !amd64 || purego

package scan

import "testing"

func eachKernel(t *testing.T, test func(t *testing.T)) { t.Run("portable", test) }
