using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Sward;
using static Program;

/// <summary>An editor that keeps its own copy of the blades by events alone, as it would in GPU buffers.</summary>
sealed class Live : IDisposable
{
    readonly Dictionary<(uint Surface, uint Chunk, uint Species), Blade[]> runs =
        new Dictionary<(uint, uint, uint), Blade[]>();
    readonly List<SceneEvent> events = new List<SceneEvent>();
    readonly Replica replica;
    Link link;
    Action whenTold;

    Live(string server, string level = "a", string token = null)
    {
        replica = new Replica("Zoë", Note, predict: true);
        link = new Link(replica, server, level, token);
        replica.Subscribe(View.Everywhere);
    }

    Scene Scene => replica.Scene;

    public void Dispose() => replica.Dispose();

    void Note(Scene scene, SceneEvent told)
    {
        events.Add(told);
        whenTold?.Invoke();
        if (told.Type != SceneEventType.Blades)
            return;
        runs.TryGetValue((told.Surface, told.Chunk, told.Species), out Blade[] run);
        Array.Resize(ref run, (int)told.Total);
        var changed = new Blade[told.Count];
        scene.ReadBlades(told.Surface, told.Chunk, told.Species, told.First, told.Count, changed);
        changed.CopyTo(run, told.First);
        runs[(told.Surface, told.Chunk, told.Species)] = run;
    }

    void PollUntil(Func<bool> done)
    {
        while (!done())
            link.Poll(10);
    }

    void Settle()
    {
        // A new view is answered only after every edit that came before it.
        replica.Subscribe(View.Everywhere);
        PollUntil(() => replica.State.Synced && replica.State.UnsavedEdits == 0);
    }

    SceneEvent Answer(ulong batch)
    {
        Settle();
        return events.Last(told => told.Batch == batch);
    }

    void ReportScene()
    {
        Settle();
        foreach (var run in runs)
        {
            var held = new Blade[run.Value.Length];
            Scene.ReadBlades(run.Key.Surface, run.Key.Chunk, run.Key.Species, 0, (uint)held.Length, held);
            Expect(held.Select(blade => blade.Root.X + blade.Height)
                       .SequenceEqual(run.Value.Select(blade => blade.Root.X + blade.Height)));
        }
        Report(Content(Scene), runs.Values.Sum(run => run.Length));
    }

    public static void FollowAndPaint(string server)
    {
        using (var live = new Live(server))
        {
            live.ReportScene();
            GC.Collect();
            live.ReportScene();

            uint ground = live.Scene.Find(Kind.Surface, "g");
            live.events.Clear();
            live.replica.BeginStroke(ground, Eraser(3));
            live.replica.AddPoints(new StrokePoint(110, 0, -30));
            Expect(live.events.Any(told => told.Type == SceneEventType.Texels && told.Texels.Area > 0));
            live.replica.AddPoints(new StrokePoint(120, 0, -25));
            live.replica.LiftStroke(Scene.EveryTerrain);
            live.replica.AddPoints(new StrokePoint(128, 0, -36));
            Expect(live.Answer(live.replica.EndStroke()).Type == SceneEventType.Durable);
            live.ReportScene();

            var corner = new TexelRect(1, 2, 3, 3);
            var heights = new float[2];
            live.Answer(live.replica.WriteTexels(ground, Channel.Terrain, corner, new[] { 7f, 9f }));
            live.Scene.ReadHeights(ground, corner, heights);
            Expect(heights[1] == 9 && live.Scene.Ground(ground, 101, -36, out double y) && y == 12);
            var dryness = new byte[2];
            live.Scene.ReadTexels(ground, Channel.Dryness, corner, dryness);
            Expect(dryness[1] == 255 && live.Scene.Name(Kind.Preset, live.Scene.PresetAt(ground, 101, -36)) != null);

            string reply = live.Answer(live.replica.Request("species.add", "{\"name\": \"größer\"}")).Reply;
            Expect(reply.Contains("größer"));
            Expect(live.Scene.Name(Kind.Species, live.Scene.Ids(Kind.Species).Last()) == "größer");
            Expect(live.Answer(live.replica.Upload(new byte[5 << 20])).Reply.Contains("upload"));
            Expect(live.Answer(live.replica.Request("volume.remove", "{\"name\": \"x\"}")).Error.Status ==
                   Status.NotFound);
            Expect(live.Scene.Setting(Kind.Surface, ground, "origin").SequenceEqual(new double[] { 100, 5, -40 }));
            live.ReportScene();
        }
    }

    public static void Reconnect(string server)
    {
        using (var live = new Live(server))
        {
            live.ReportScene();
            live.PollUntil(() => live.link.State == LinkState.Reconnecting);
            Expect(live.events.Last(told => told.Type == SceneEventType.Offline).Error.Status == Status.Network);
            live.replica.Paint(Scene.EveryTerrain, Eraser(3), new StrokePoint(110, 0, -30));
            live.link.Poll(200);
            Report("unsaved", live.replica.State.UnsavedEdits);
            live.ReportScene();
            Expect(live.link.State == LinkState.Online && live.link.Cause == null);

            live.link.Patience = TimeSpan.Zero;
            Expect(Thrown<SwardException>(() => live.PollUntil(() => false)).Status == Status.Network);
            live.replica.Paint(Scene.EveryTerrain, Eraser(3), new StrokePoint(120, 0, -30));
            Report(live.link.State);
            live.link = new Link(live.replica, server, "a");
            live.ReportScene();
        }
    }

    public static void Connect(string server, string level, string token)
    {
        try
        {
            using (var live = new Live(server, level, token))
            {
                live.Settle();
                Report(live.replica.State.Role);
                live.PollUntil(() => false);
            }
        }
        catch (SwardException failure)
        {
            Report(failure.Status, failure.Message);
        }
    }

    public static void Misuse(string server)
    {
        var live = new Live(server);
        live.whenTold = () => throw new InvalidDataException();
        Thrown<InvalidDataException>(live.Settle);
        live.whenTold = () => {
            Thrown<InvalidOperationException>(() => live.link.Poll());
            Thrown<InvalidOperationException>(live.link.Dispose);
            Thrown<InvalidOperationException>(live.Dispose);
        };
        live.Settle();
        long replayed = 0;
        live.replica.Replay((scene, told) => replayed += told.Type == SceneEventType.Blades ? told.Total : 0);

        uint ground = live.Scene.Find(Kind.Surface, "g");
        var square = new TexelRect(0, 0, 4, 4);
        Thrown<ArgumentException>(() => live.Scene.ReadBlades(ground, 0, 1, 0, 2, new Blade[1]));
        Thrown<ArgumentException>(() => live.Scene.ReadHeights(ground, square, new float[15]));
        Thrown<ArgumentException>(() => live.Scene.ReadTexels(ground, Channel.Terrain, square, new byte[16]));
        Thrown<ArgumentException>(() => live.replica.WriteTexels(ground, Channel.Density, square, new byte[15]));
        Thrown<ArgumentNullException>(() => live.replica.Request(null));
        Thrown<InvalidOperationException>(() => new Link(live.replica, server, "a"));
        Expect(Thrown<SwardException>(() => live.Scene.Find(Kind.Surface, "gg")).Message.Contains("did you mean"));
        Expect(Thrown<SwardException>(() => live.replica.Paint(ground, Eraser(-1), new StrokePoint())).Status ==
               Status.Invalid);
        Report(Content(live.Scene), replayed);

        live.Dispose();
        live.Dispose();
        Thrown<ObjectDisposedException>(() => live.Scene.Content(ground));
        Thrown<SwardException>(() => live.link.Poll());
    }
}
