package main

import "github.com/uefs/uefs/internal/synth/assets"

const (
	brassLight, brassDark = 0xF2C867, 0x9A6420
	flameLight, flameDark = 0xFFE9A3, 0xFF8A1F
)

// texturePackages returns the portrait, an icon for each item, and a sheet of all those.
func texturePackages() []assets.Package {
	texture := func(name string, width int, pixels []byte) assets.Package {
		return assets.Texture{Name: name, Format: "PF_B8G8R8A8", Width: width, Height: canvasSide, Mips: [][]byte{pixels}}.Package()
	}
	packages := []assets.Package{texture(portrait, canvasSide, keeper())}
	items := []string{"StormLantern", "TallowCandle", "BrassCompass", "SignalFlare"}
	pictures := [][]byte{stormLantern(), tallowCandle(), brassCompass(), signalFlare()}
	for i, item := range items {
		packages = append(packages, texture("/Game/UI/T_"+item, canvasSide, pictures[i]))
	}
	var sheet []byte
	const rowSize = 4 * canvasSide
	for y := range canvasSide {
		for _, pixels := range pictures {
			sheet = append(sheet, pixels[y*rowSize:][:rowSize]...)
		}
	}
	return append(packages, texture(icons, len(pictures)*canvasSide, sheet))
}

// flame is a drop whose round end has its centre at x, y.
func flame(x, y, r int) shape {
	return disc(x, y, r).and(polygon(x, y-5*r/2, x+r*9/10, y-r*4/10, x-r*9/10, y-r*4/10))
}

func stormLantern() []byte {
	brass := rightwards(36, 96, brassLight, brassDark)
	return draw(downwards(0, canvasSide, 0x27407A, 0x101A38),
		layer{tile, glow(64, 72, 62, 0xFFB347)},
		layer{disc(64, 26, 16).without(disc(64, 26, 12)), brass},
		layer{box(38, 46, 90, 100, 14), brass},
		layer{box(43, 48, 85, 98, 11), downwards(48, 98, 0xFFF3C9, 0xFFC46B)},
		layer{flame(64, 82, 11), downwards(56, 92, 0xFFA52F, 0xF2611B)},
		layer{flame(64, 86, 5), solid(0xFFF8DC)},
		layer{polygon(54, 31, 74, 31, 88, 46, 40, 46).and(box(36, 44, 92, 51, 3)), brass},
		layer{box(42, 95, 86, 106, 3).and(box(34, 104, 94, 114, 4)), brass})
}

func tallowCandle() []byte {
	pewter := rightwards(28, 104, 0xC9CED6, 0x6B7380)
	return draw(downwards(0, canvasSide, 0x4A4450, 0x1F1C25),
		layer{tile, glow(62, 38, 52, 0xFFB347)},
		layer{disc(100, 96, 11).without(disc(100, 96, 7)), pewter},
		layer{ellipse(62, 105, 36, 9), pewter},
		layer{box(48, 55, 76, 104, 4), rightwards(48, 78, 0xF7EBCB, 0xC9B183)},
		layer{box(47, 53, 77, 61, 4).and(box(51, 56, 58, 78, 3)).and(box(66, 56, 72, 69, 3)), solid(0xFFF8E4)},
		layer{flame(62, 38, 10), downwards(14, 48, flameDark, flameLight)},
		layer{flame(62, 42, 5), solid(0xFFFDF2)},
		layer{box(61, 44, 63, 55, 1), solid(0x3A2A1E)})
}

func brassCompass() []byte {
	brass := downwards(10, 116, brassLight, brassDark)
	return draw(downwards(0, canvasSide, 0x226B57, 0x0D2B25),
		layer{disc(64, 18, 10).without(disc(64, 18, 6)), brass},
		layer{disc(64, 70, 45), brass},
		layer{disc(64, 70, 39), downwards(30, 110, brassDark, brassLight)},
		layer{disc(64, 70, 36), downwards(34, 106, 0xE6D9B8, 0xFFF9E8)},
		layer{polygon(64, 37, 69, 70, 64, 103, 59, 70).and(polygon(31, 70, 64, 65, 97, 70, 64, 75)), solid(0xBFAE86)},
		layer{polygon(86, 45, 70, 75, 58, 65), solid(0xD33A2C)},
		layer{polygon(42, 95, 58, 65, 70, 75), solid(0x2B3D5C)},
		layer{disc(64, 70, 4), solid(brassLight)})
}

func signalFlare() []byte {
	rays := polygon(84, 8, 89, 42, 84, 72, 79, 42).and(polygon(52, 42, 84, 37, 118, 42, 84, 47)).
		and(polygon(66, 24, 88, 38, 103, 61, 80, 46)).and(polygon(104, 22, 88, 46, 70, 56, 80, 38))
	return draw(downwards(0, canvasSide, 0x4B2159, 0x1A0F2B),
		layer{tile, glow(84, 42, 60, 0xFF5A4F)},
		layer{polygon(69, 43, 83, 57, 34, 110, 18, 94), downwards(44, 110, 0xF0493A, 0x9E1C22)},
		layer{polygon(50, 62, 65, 77, 57, 85, 42, 70), solid(0xF7EBCB)},
		layer{polygon(24, 86, 42, 104, 32, 114, 14, 96), solid(0x8A8F9C)},
		layer{rays, solid(flameLight)},
		layer{disc(84, 42, 9), solid(0xFFFFFF)},
		layer{disc(108, 74, 2).and(disc(54, 18, 2)).and(disc(94, 86, 1)).and(disc(40, 34, 1)), solid(flameLight)})
}

func keeper() []byte {
	const coat = 0x1E3358
	return draw(downwards(0, canvasSide, 0x6FA3B5, 0x2C4E66),
		layer{tile, glow(14, 96, 80, 0xFFC46B)},
		layer{ellipse(64, 132, 52, 40), rightwards(12, 116, 0xF5C23C, 0xC7861A)},
		layer{ellipse(64, 78, 28, 32), solid(0xEDEDE8)},
		layer{ellipse(64, 58, 25, 22).and(disc(38, 60, 5)).and(disc(90, 60, 5)), rightwards(38, 92, 0xF6C9A0, 0xD69A70)},
		layer{ellipse(54, 77, 12, 6).and(ellipse(74, 77, 12, 6)), solid(0xFFFFFF)},
		layer{ellipse(64, 68, 5, 6), solid(0xD9826A)},
		layer{disc(54, 58, 3).and(disc(74, 58, 3)), solid(coat)},
		layer{ellipse(64, 42, 28, 26).without(box(0, 42, 128, 128, 1)), solid(coat)},
		layer{box(34, 38, 94, 49, 4), solid(0x2F4E85)})
}
