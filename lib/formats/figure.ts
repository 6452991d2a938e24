import type { Frame } from "../model/frame.js";
import { formatLength, MINUTE, SECOND } from "../model/units.js";
import { decadeSteps } from "../raster/ticks.js";
import { FONT, GREY, INK, type Legend, svgBar, svgHeading, svgText, textWidth } from "./legend.js";

const [MARGIN, HEADER, GAP, MIN_WIDTH, SCALE_BAR] = [20, 48, 16, 440, 90];
const NO_DATA = "#eef0f3";

interface Size {
  width: number;
  height: number;
}

/** The sheet around a map: title and time above, colours and a scale bar below, and for a movie its progress. */
export class Figure {
  readonly width: number;
  readonly height: number;
  /** Where the map belongs, in pixels. */
  readonly map: Size & { left: number; top: number };
  /** The width between the margins. Like all lengths of the drawing, it is in pixels before `zoom`. */
  private readonly inner: number;
  private readonly footer: string;

  constructor(
    private readonly legend: Legend,
    private readonly frames: Frame[],
    map: Size,
    private readonly zoom: number,
  ) {
    this.inner = Math.max(MIN_WIDTH, Math.round(map.width / zoom));
    const bar = svgBar(legend, this.inner - SCALE_BAR - 2 * GAP);
    const below = Math.round(HEADER + map.height / zoom + GAP);
    this.width = Math.round((this.inner + 2 * MARGIN) * zoom);
    this.height = Math.round((below + bar.height + GAP) * zoom);
    this.map = { ...map, left: Math.round((this.width - map.width) / 2), top: Math.round(HEADER * zoom) };
    this.footer = `<g transform="translate(${MARGIN} ${below})">${bar.svg}${this.scaleBar()}</g>`;
  }

  /** All but the map itself, for one of the frames. */
  svg(number: number): string {
    const { width, height, map, zoom, inner, frames } = this;
    const { time, readings } = frames[number];
    const clock = (readings === 0 ? "No readings · " : "") + this.clock(time);
    const progress = `<rect x="${map.left}" y="${map.top + map.height + Math.round(2 * zoom)}" height="${Math.round(3 * zoom)}" width="${Math.round((map.width * (number + 1)) / frames.length)}" fill="${INK}"/>`;
    return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ${FONT}>
      <rect width="${width}" height="${height}" fill="white"/>
      <rect x="${map.left}" y="${map.top}" width="${map.width}" height="${map.height}" fill="${NO_DATA}"/>
      ${frames.length > 1 ? progress : ""}
      <g transform="scale(${zoom})">
        <g transform="translate(${MARGIN} ${HEADER - 15})">
          ${svgHeading(this.legend, 18, inner - textWidth(clock, 13) - GAP)}${svgText(clock, inner, 0, 13, "end")}
        </g>
        ${this.footer}
      </g>
    </svg>`;
  }

  /** A time, as finely as the frames' times need. */
  private clock(time: number): string {
    const whole = (unit: number): boolean => this.frames.every((frame) => frame.time % unit === 0);
    const length = whole(MINUTE) ? 16 : whole(SECOND) || this.frames[0].end - this.frames[0].start > SECOND ? 19 : 23;
    return `${new Date(time).toISOString().slice(0, length).replace("T", " ")} UTC`;
  }

  private scaleBar(): string {
    const { columns, cell } = this.frames[0].grid;
    const metresPerUnit = (columns * cell * this.zoom) / this.map.width;
    const most = SCALE_BAR * metresPerUnit;
    const metres = decadeSteps([most, most]).findLast((step) => step <= most) ?? most;
    const length = metres / metresPerUnit;
    const label = formatLength(metres).replace(/k?m$/, " $&");
    const line = `<path d="M${this.inner - 0.5} 5v6.5h${-length}v-6.5" fill="none" stroke="${GREY}"/>`;
    return line + svgText(label, this.inner - length / 2, 29, 12, "middle");
  }
}
