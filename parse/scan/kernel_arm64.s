//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Every kernel loops over R2 items, reading at R1 and writing at R0.
#define EACH \
	CBZ R2, done \
loop:

#define NEXT \
	SUB  $1, R2   \
	CBNZ R2, loop \
done:

// These load a block into V20 to V23. Byte i of V7 has bit i%8 set.
#define EACH_BLOCK \
	MOVD $0x8040201008040201, R4 \
	VDUP R4, V7.D2               \
	EACH                         \
	VLD1.P 64(R1), [V20.B16, V21.B16, V22.B16, V23.B16]

#define EQUAL(char) \
	VCMEQ char.B16, V20.B16, V0.B16 \
	VCMEQ char.B16, V21.B16, V1.B16 \
	VCMEQ char.B16, V22.B16, V2.B16 \
	VCMEQ char.B16, V23.B16, V3.B16

// NEON cannot take one bit from each byte. So each byte of V0 to V3 keeps the bit
// of its own place, and three rounds of pairwise sums add up each eight of them.
#define STORE_WORD(at) \
	VAND    V7.B16, V0.B16, V0.B16 \
	VAND    V7.B16, V1.B16, V1.B16 \
	VAND    V7.B16, V2.B16, V2.B16 \
	VAND    V7.B16, V3.B16, V3.B16 \
	VADDP   V1.B16, V0.B16, V0.B16 \
	VADDP   V3.B16, V2.B16, V2.B16 \
	VADDP   V2.B16, V0.B16, V0.B16 \
	VADDP   V0.B16, V0.B16, V0.B16 \
	FMOVD.P F0, 8(at)

// These combine two masks, four words at a time: a is in V0 and V1, and b in V2 and V3.
#define EACH_FOUR_WORDS \
	MOVD dst_base+0(FP), R0       \
	MOVD dst_len+8(FP), R2        \
	MOVD a_base+24(FP), R1        \
	MOVD b_base+48(FP), R3        \
	LSR  $2, R2                   \
	EACH                          \
	VLD1.P 32(R1), [V0.D2, V1.D2] \
	VLD1.P 32(R3), [V2.D2, V3.D2]

#define STORE_FOUR_WORDS VST1.P [V0.D2, V1.D2], 32(R0)

// func equalNEON(dst Mask, text []byte, c byte)
TEXT ·equalNEON(SB), NOSPLIT, $0-49
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R2
	MOVD  text_base+24(FP), R1
	MOVBU c+48(FP), R3
	VDUP  R3, V4.B16
	EACH_BLOCK
	EQUAL(V4)
	STORE_WORD(R0)
	NEXT
	RET

// A byte's top bit and low nibble choose its row of the set, which is in V4
// and V5. V7 turns its high nibble into its bit of that row.
#define MEMBER(bytes, result) \
	VUSHR  $4, bytes.B16, V16.B16                 \
	VUSHR  $7, bytes.B16, V17.B16                 \
	VSLI   $4, V17.B16, bytes.B16                 \
	VTBL   bytes.B16, [V4.B16, V5.B16], bytes.B16 \
	VTBL   V16.B16, [V7.B16], V16.B16             \
	VCMTST V16.B16, bytes.B16, result.B16

// func memberNEON(dst Mask, text []byte, s *Set)
TEXT ·memberNEON(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R2
	MOVD text_base+24(FP), R1
	MOVD s+48(FP), R3
	VLD1 (R3), [V4.B16, V5.B16]
	EACH_BLOCK
	MEMBER(V20, V0)
	MEMBER(V21, V1)
	MEMBER(V22, V2)
	MEMBER(V23, V3)
	STORE_WORD(R0)
	NEXT
	RET

#define SEARCH(char, at) \
	EQUAL(char) \
	STORE_WORD(at)

// V5 keeps a byte's top bit, which puts it past the table in V4, and a look-up there gives 0.
#define RARE(bytes) \
	VAND  V5.B16, bytes.B16, V0.B16 \
	VTBL  V0.B16, [V4.B16], V0.B16  \
	VCMEQ bytes.B16, V0.B16, V0.B16 \
	VORR  V0.B16, V28.B16, V28.B16

// func searchNEON(dst *[4]Mask, text []byte, s *search) (rare bool)
TEXT ·searchNEON(SB), NOSPLIT, $0-41
	MOVD  dst+0(FP), R0
	MOVD  (R0), R5
	MOVD  24(R0), R6
	MOVD  48(R0), R7
	MOVD  72(R0), R8
	MOVD  text_base+8(FP), R1
	MOVD  text_len+16(FP), R2
	LSR   $6, R2
	MOVD  s+32(FP), R0
	ADD   $search_chars, R0, R3
	VLD4R (R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	ADD   $search_rare, R0, R3
	VLD1  (R3), [V4.B16]
	VMOVI $0x8F, V5.B16
	VMOVI $0, V28.B16
	EACH_BLOCK
	SEARCH(V16, R5)
	SEARCH(V17, R6)
	SEARCH(V18, R7)
	SEARCH(V19, R8)
	RARE(V20)
	RARE(V21)
	RARE(V22)
	RARE(V23)
	NEXT
	VMOV V28.D[0], R3
	VMOV V28.D[1], R4
	ORR  R4, R3
	CMP  $0, R3
	CSET NE, R0
	MOVB R0, rare+40(FP)
	RET

// A carry-less multiplication by all ones is a prefix XOR.
// func parityPMULL(dst, m Mask, carry uint64) uint64
TEXT ·parityPMULL(SB), NOSPLIT, $0-64
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R2
	MOVD  m_base+24(FP), R1
	MOVD  carry+48(FP), R3
	VMOVI $0xFF, V1.B16
	EACH
	FMOVD.P 8(R1), F0
	VPMULL  V1.D1, V0.D1, V0.Q1
	FMOVD   F0, R4
	EOR     R4, R3
	MOVD.P  R3, 8(R0)
	ASR     $63, R3
	NEXT
	MOVD R3, ret+56(FP)
	RET

// func orNEON(dst, a, b Mask)
TEXT ·orNEON(SB), NOSPLIT, $0-72
	EACH_FOUR_WORDS
	VORR V2.B16, V0.B16, V0.B16
	VORR V3.B16, V1.B16, V1.B16
	STORE_FOUR_WORDS
	NEXT
	RET

// VBIT copies the zeros of V4 wherever b has a bit set.
// func andNotNEON(dst, a, b Mask)
TEXT ·andNotNEON(SB), NOSPLIT, $0-72
	VMOVI $0, V4.B16
	EACH_FOUR_WORDS
	VBIT V2.B16, V4.B16, V0.B16
	VBIT V3.B16, V4.B16, V1.B16
	STORE_FOUR_WORDS
	NEXT
	RET

// USHL shifts the words of one register by those of another, and down where
// they are negative. Go's assembler has no name for it.
#define USHL(by, words) WORD $(0x6EE04400 | (by<<16) | (words<<5) | words)

// func funnelNEON(dst, a, b Mask, up int)
TEXT ·funnelNEON(SB), NOSPLIT, $0-80
	MOVD up+72(FP), R4
	VDUP R4, V4.D2
	SUB  $64, R4
	VDUP R4, V5.D2
	EACH_FOUR_WORDS
	USHL(4, 0)
	USHL(4, 1)
	USHL(5, 2)
	USHL(5, 3)
	VORR V2.B16, V0.B16, V0.B16
	VORR V3.B16, V1.B16, V1.B16
	STORE_FOUR_WORDS
	NEXT
	RET
