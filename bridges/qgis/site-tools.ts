import { z } from 'zod';
import { LintelError } from '../../server/errors.ts';
import { realPath, writeWholeFile } from '../../server/files.ts';
import type { Host } from '../../server/hosts/host.ts';
import { elementMapPath, writeScene } from '../../server/hosts/scene-export.ts';
import { outputFile } from '../../server/tools/paths.ts';
import type { Tool } from '../../server/tools/tool.ts';
import { layerName } from './layer-tools.ts';
import { meshed, type PrismScene } from './prisms.ts';

interface Footprint {
  name: string | null;
  note?: string;
  crs: string | null;
  approximate?: boolean;
  area: number;
  geometry: { coordinates: number[][][][] };
}

const geoJsonPath = (glb: string): string => realPath(glb.replace(/\.glb$/i, '.geojson'));

function sceneTool(host: Host): Tool {
  return host.tool({
    name: 'export_scene',
    title: 'Export the scene',
    description:
      'Exports the visible polygon layers of QGIS as a flat GLB, in metres from their centre. An element map beside it, NAME.elements.json, gives the feature behind each node. For buildings and terrain, use qgis_site_context.',
    input: { path: outputFile(['.glb'], 'The .glb file to write') },
    effects: ['file'],
    slow: true,
    plan: ({ path }) => ({ writes: [elementMapPath(path)] }),
    run: async ({ path }, call) =>
      writeScene(call.session, meshed(await call.read<PrismScene>('export_scene')), path),
  });
}

function siteContextTool(host: Host): Tool {
  return host.tool({
    name: 'site_context',
    title: 'Export site context',
    description:
      'Writes the surroundings of a site from loaded QGIS layers: extruded building footprints and terrain as GLB, in metres from the site’s centre, and the footprints as GeoJSON beside it. Nothing is downloaded.',
    input: {
      path: outputFile(['.glb'], 'The .glb file to write'),
      footprints: layerName.describe('A polygon layer of buildings'),
      heightField: z
        .string()
        .min(1)
        .optional()
        .describe('Heights in metres. By default a field called height'),
      defaultHeight: z
        .number()
        .positive()
        .default(9)
        .describe('Metres, where a building has none; default 9'),
      terrain: layerName
        .optional()
        .describe('A raster layer of ground heights in metres. Without it the ground is 0'),
      around: layerName
        .optional()
        .describe('A layer at whose centre the site is. By default, the footprints'),
      longitude: z.number().min(-180).max(180).optional().describe('With latitude, the centre in WGS 84'),
      latitude: z.number().min(-90).max(90).optional(),
      radius: z
        .number()
        .min(1)
        .max(10_000)
        .default(250)
        .describe('Metres to each side, 1 to 10000; default 250'),
    },
    effects: ['file'],
    slow: true,
    plan({ path, around, longitude, latitude }) {
      if ((longitude === undefined) !== (latitude === undefined) || (around && longitude !== undefined)) {
        throw new LintelError(
          'invalid_input',
          'The centre is unclear.',
          'Give around, or both longitude and latitude.',
        );
      }
      return { writes: [elementMapPath(path), geoJsonPath(path)] };
    },
    async run({ path, ...site }, call) {
      const { outlines, ...scene } = await call.read<PrismScene & { outlines: object[] }>(
        'site_context',
        site,
      );
      const written = await writeScene(call.session, meshed(scene), path);
      await writeWholeFile(
        geoJsonPath(path),
        JSON.stringify({ type: 'FeatureCollection', features: outlines }),
      );
      return { ...written, geojson: geoJsonPath(path) };
    },
  });
}

function placeIfcTool(host: Host): Tool {
  return host.tool({
    name: 'place_ifc',
    title: 'Place an IFC footprint',
    description: 'Adds the footprint of a georeferenced IFC model to the QGIS map, as a temporary layer.',
    input: {
      model: z.string().min(1).describe('From ifc_open, or a path'),
      crs: z
        .string()
        .min(1)
        .optional()
        .describe('Such as EPSG:25832, where the model has map coordinates but names no known system'),
      name: layerName.optional().describe('For the new layer'),
    },
    effects: ['change'],
    slow: true,
    plan: ({ model }) => ({ summary: `Add the footprint of ${model} to the map` }),
    async run({ model, ...chosen }, call, context) {
      const { data } = await context.call<Footprint>('ifc_footprint', { model });
      const { approximate, area, geometry, note } = data;
      // Coordinates worked out from a latitude are degrees, whatever system the caller names.
      const crs = approximate ? data.crs : (chosen.crs ?? data.crs);
      if (!crs) {
        const hint = 'Ask the person which it is, and give it as crs.';
        throw new LintelError(
          'unknown_crs',
          'The model has map coordinates, but names no known system.',
          hint,
        );
      }
      const name = chosen.name ?? `${data.name ?? 'IFC'} footprint`;
      const placed = await call.change('add_footprint', { name, crs, area, polygons: geometry.coordinates });
      return { area, approximate, note, ...placed };
    },
  });
}

export const siteTools = (host: Host): Tool[] => [sceneTool(host), siteContextTool(host), placeIfcTool(host)];
