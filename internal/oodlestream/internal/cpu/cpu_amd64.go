//go:build !noasm

package cpu

import "github.com/klauspost/cpuid/v2"

func supported() bool {
	return cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT, cpuid.MOVBE, cpuid.POPCNT)
}
