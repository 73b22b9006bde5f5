// The enums of the C headers, which say what each member means.
namespace Sward
{
    /// <summary>sward_status</summary>
    public enum Status
    {
        Ok, Invalid, NotFound, Conflict, TooLarge, Forbidden, Malformed, Unsupported, Corrupt, Io, Network, NoMemory,
        NotReady, Locked
    }

    /// <summary>sward_kind</summary>
    public enum Kind { Level, Species, Preset, Surface, Volume, Mesh }

    /// <summary>sward_channel</summary>
    public enum Channel { Density, Height, Dryness, Wind, Presets, Terrain, Cover, Ground0 }

    /// <summary>sward_tool</summary>
    public enum BrushTool { Paint, Restore, EmptyOnly, EraseSelected }

    /// <summary>sward_sample_type</summary>
    public enum SampleType { U8, U16, I16, F32 }

    /// <summary>sward_role</summary>
    public enum Role { Viewer, Builder, Painter, Admin }

    /// <summary>sward_footprint_shape</summary>
    public enum FootprintShape { Rectangle, Polygon, Mask }

    /// <summary>sward_event_type. Ignore those that you do not know.</summary>
    public enum SceneEventType
    {
        Settings = 1, Texels, Blades, Chunk, Synced, Applied, Durable, Refused, Reply, Online, Offline, Team, Progress,
        Mesh
    }

    /// <summary>sward_bake_state</summary>
    public enum BakeState
    {
        Valid, MissingBake = 10, Stale, Corrupt, UnsupportedFormat, MissingPayload, TerrainMismatch, SettingsMismatch,
        GpuStrideMismatch
    }
}
