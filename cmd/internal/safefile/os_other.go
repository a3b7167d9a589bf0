//go:build unix && !linux

package safefile

import "os"

// HasWriter reports whether some program is known to have the file open for writing.
func HasWriter(*os.File) bool { return false }

func copyAccessList(*os.File, string) {}

// WidenPipe does nothing on this system.
func WidenPipe(*os.File) {}
