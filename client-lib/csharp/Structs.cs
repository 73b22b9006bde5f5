// The structs of the C headers, which say what each member means. All are blittable, so none is converted on its way.
// The binding fills in each Size.
using System;

namespace Sward
{
    /// <summary>C's bool of one byte. It converts to and from C#'s.</summary>
    public struct Flag
    {
        byte value;

        public static implicit operator bool(Flag flag) => flag.value != 0;
        public static implicit operator Flag(bool on) => new Flag { value = on ? (byte)1 : (byte)0 };
        public override string ToString() => (value != 0).ToString();
    }

    public struct Float2 { public float X, Y; }

    public struct Float3 { public float X, Y, Z; }

    public struct Float4 { public float X, Y, Z, W; }

    public struct SignedByte2 { public sbyte X, Z; }

    public struct Rgb { public byte R, G, B; }

    public struct Double2 { public double X, Y; }

    public struct Double3
    {
        public double X, Y, Z;

        public Double3(double x, double y, double z) { X = x; Y = y; Z = z; }
    }

    public struct Axes { public Double3 X, Y, Z; }

    /// <summary>sward_rect. It holds X0 and Z0, but not X1 and Z1.</summary>
    public struct TexelRect
    {
        public int X0, Z0, X1, Z1;

        public TexelRect(int x0, int z0, int x1, int z1) { X0 = x0; Z0 = z0; X1 = x1; Z1 = z1; }

        public long Area => checked(Math.Max((long)X1 - X0, 0) * Math.Max((long)Z1 - Z0, 0));
    }

    /// <summary>sward_grid</summary>
    public struct TexelGrid
    {
        public int Width, Height;
        public SampleType Type;

        public int SampleBytes => Type == SampleType.U8 ? 1 : Type == SampleType.F32 ? 4 : 2;
    }

    /// <summary>sward_gpu_blade</summary>
    public struct Blade
    {
        public Float3 Root;
        public ushort Height, Width;
        public byte Facing, LeanDirection, Lean, Tint;
        public SignedByte2 Axis, Normal;
    }

    /// <summary>sward_instance</summary>
    public struct Instance
    {
        public Float3 Position;
        public Float4 Rotation;
        public Float3 Scale, Shade;
        public float Straw;
    }

    /// <summary>sward_model_vertex</summary>
    public struct ModelVertex
    {
        public Float3 Position, Normal;
        public Float2 Uv;
        public Float3 Colour, StrawColour;
    }

    /// <summary>sward_mesh</summary>
    public struct SectorMesh
    {
        internal uint Size;
        public uint Sector;
        public ulong Revision, BarrenRevision, EnrichedRevision;
        public uint VertexCount, TriangleCount, ImageCount;
        public Flag Arrived, HasUvs;
        public Double3 Origin;
        public Axes Axes;
        public Double3 Low, High;
        public double AreaM2;
        public TexelRect Plot;
        public uint FirstChunk, ChunkCount;
    }

    /// <summary>sward_mesh_vertex</summary>
    public struct MeshVertex
    {
        public const byte BarrenImage = 16, EnrichedImage = 17, NoImage = 255;

        public Float3 Position, Normal;
        public Float2 Uv, Texel;
        public Rgb Colour;
        public byte Image;
    }

    /// <summary>sward_hit</summary>
    public struct Hit
    {
        internal uint Size;
        public uint Sector, Mesh, Preset;
        public double DistanceM;
        public Double3 Position, Normal;
        public Double2 Texel;
    }

    /// <summary>sward_brush. Start from Default.</summary>
    public struct Brush
    {
        internal uint Size;
        public Channel Channel;
        public BrushTool Tool;
        public float Value, RadiusM, Strength, Hardness;
        public Flag PressureScalesRadius, PressureScalesStrength;

        /// <summary>Full density over 2 m.</summary>
        public static Brush Default => new Brush { Value = 1, RadiusM = 2, Strength = 1, Hardness = 0.5f };
    }

    /// <summary>sward_point</summary>
    public struct StrokePoint
    {
        public double X, Y, Z;
        public float Pressure;

        public StrokePoint(double x, double y, double z, float pressure = 1)
        {
            X = x; Y = y; Z = z; Pressure = pressure;
        }
    }

    /// <summary>sward_view</summary>
    public struct View
    {
        internal uint Size;
        public double X, Z, BladesRadiusM, GroundRadiusM, WholeRadiusM;
        public Flag Derive;

        /// <summary>With every chunk whole.</summary>
        public static View Around(double x, double z, double radiusM) => new View {
            X = x, Z = z, BladesRadiusM = radiusM, GroundRadiusM = radiusM, WholeRadiusM = double.PositiveInfinity
        };

        public static View Everywhere => Around(0, 0, double.PositiveInfinity);
    }

    /// <summary>sward_replica_state</summary>
    public struct ReplicaState
    {
        internal uint Size;
        public Flag Synced;
        public ulong LastBatch, UnsavedEdits, BytesReceived, UnsavedBytes;
        public Flag Online;
        public Role Role;
    }

    /// <summary>sward_area</summary>
    public struct Area
    {
        internal uint Size;
        public double X, Z, RadiusM;
        public uint MostChunks;

        public static Area Around(double x, double z, double radiusM, uint mostChunks = 0) =>
            new Area { X = x, Z = z, RadiusM = radiusM, MostChunks = mostChunks };

        public static Area Everywhere => Around(0, 0, double.PositiveInfinity);
    }

    /// <summary>sward_run</summary>
    public struct Run { public uint Surface, Chunk, Species, Count; }

    /// <summary>sward_runtime_state. Runtime.Message has its text.</summary>
    public struct RuntimeState
    {
        internal uint Size;
        public BakeState Bake;
        internal IntPtr Message;
        public Flag Ready;
        public ulong BakedBlades, ChunksRead, ChunksPlaced, ChunksLeft;
    }

    /// <summary>sward_footprint. Runtime.Lay takes a polygon's points and a mask's bytes beside it.</summary>
    public struct Footprint
    {
        internal uint Size;
        public FootprintShape Shape;
        public uint Surface, Preset;
        public double X, Z, Degrees;
        public Double2 SizeM;
        internal IntPtr Points;
        internal uint PointCount;
        internal IntPtr Mask;
        public uint MaskWidth, MaskHeight;

        /// <summary>One that clears every surface.</summary>
        public static Footprint Rectangle(double x, double z, double widthM, double depthM, double degrees = 0) =>
            new Footprint { X = x, Z = z, SizeM = new Double2 { X = widthM, Y = depthM }, Degrees = degrees };
    }
}
