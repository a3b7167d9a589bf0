//go:build unix

package terminal

import "os"

func enableEscapes(*os.File) bool { return true }
