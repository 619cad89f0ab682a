using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using Arena;
using Tickwire;

/// <summary>Runs the method that its first argument names, with the rest.</summary>
internal static class Checks
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    private static void Main(string[] arguments) =>
        typeof(Checks).GetMethod(arguments[0])!.Invoke(null, new List<object>(arguments).GetRange(1, arguments.Length - 1).ToArray());

    public static void PrintsMedley(string way, string source) => MedleyPrinter.Print(way, source);

    public static void PrintsNames()
    {
        // The two runtimes word a member's ToString differently.
        static string Name(Type type) =>
            type.IsGenericType ? $"{type.Name}<{string.Join(",", Array.ConvertAll(type.GetGenericArguments(), Name))}>" : type.Name;
        static string Parameters(MethodBase method) =>
            string.Join(", ", Array.ConvertAll(method.GetParameters(), each => $"{Name(each.ParameterType)} {each.Name}"));

        foreach (Type type in typeof(Client).Assembly.GetExportedTypes())
        {
            Console.WriteLine(type.FullName);
            foreach (MemberInfo member in type.GetMembers(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly))
            {
                string shape = member switch
                {
                    MethodInfo method => $"({Parameters(method)}): {Name(method.ReturnType)}",
                    ConstructorInfo constructor => $"({Parameters(constructor)})",
                    FieldInfo field => field.IsLiteral ? $" = {field.GetRawConstantValue()}" : $": {Name(field.FieldType)}",
                    _ => "",
                };
                if (shape != "" && !member.Name.EndsWith("nInvoke") && member.Name != "EndInvoke") Console.WriteLine($"{type.Name}.{member.Name}{shape}");
            }
        }
    }

    public static void Example(string address) =>
        Equal(0, typeof(Program).GetMethod("Main", BindingFlags.NonPublic | BindingFlags.Static)!.Invoke(null, new object[] { new[] { address } }));

    public static void Plays(string address, string ca, string file)
    {
        ulong tick;
        Body place;
        using (var ann = new Client(address, new ClientOptions { Name = "Zoë", Ca = ca, Record = file }))
        {
            var heard = new List<string>();
            ann.StateChanged += state => heard.Add($"{state}");
            ann.RelationChanged += (_, tag, target, added) => heard.Add($"{tag} {target == ann.Entity} {added}");
            ann.OnChange<Quiver>((_, quiver) => heard.Add($"{quiver?.Arrows} arrows"));
            Column<Body> bodies = ann.OpenColumn<Body>();
            Throws<TickwireException>("first tick", () => ann.Send(new Shoot()));
            Equal(0UL, ann.Send(new Move { X = 1 }));
            Until(ann, () => !ann.Entity.IsNull);
            Archer archer = ann.Get<Archer>(ann.Entity);
            Equal(("Zoë", Side.Red), (archer.Name, archer.Side));

            ulong shot = ann.Send(new Shoot { Angle = 0 });
            Until(ann, () => ann.Acked == shot);
            Equal("5 arrows, Connected, shot_by True True, 4 arrows", string.Join(", ", heard));
            Equal(2, bodies.Count);
            (tick, place) = (ann.Tick, ann.Get<Body>(ann.Entity));
            Console.WriteLine($"played over {ann.Transport}");
        }
        using var replay = new Replay(file);
        replay.Seek(tick);
        Equal(place, replay.Get<Body>(replay.Entity));
        Equal((false, ClientState.Closed), (replay.Advance(TimeSpan.FromSeconds(100)), replay.State));
    }

    public static void AFrameAllocatesNothing(string address)
    {
        using var ann = new Client(address, new ClientOptions { Name = "ann" });
        Column<Body> bodies = ann.OpenColumn<Body>(smooth: true);
        int steps = 0, changes = 0, rows = 0;
        ann.Predict((ref Body body, in Move move, in Step<Move> step) => steps++);
        ann.OnChange<Body>((_, _) => changes++);
        ann.Created += _ => changes++;
        Until(ann, () => !ann.Entity.IsNull);

        long before = 0;
        for (int frame = 0; frame < 200; frame++)
        {
            if (frame == 50) (before, steps, changes, rows) = (GC.GetAllocatedBytesForCurrentThread(), 0, 0, 0);
            ann.Wait(Patience);
            ann.Send(new Move { X = frame % 2 - 0.5 });
            if (frame % 20 == 0) ann.Send(new Shoot());
            foreach (var (entity, _) in bodies) rows += ann.TryGet(entity, out Body _) && !ann.HasTag(entity, "ghost") ? 1 : 0;
            rows += ann.Get<Match>(EntityId.Global).Red;
        }
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Equal(0L, allocated);
        Equal(true, ann.RoomName.Length > 0 && GC.GetAllocatedBytesForCurrentThread() > before);
        Equal(true, steps >= 100 && changes >= 100 && rows >= 150);
    }

    public static void Predicts(string address)
    {
        using var ann = new Client(address, new ClientOptions { Name = "ann" });
        Column<Body> drawn = ann.OpenColumn<Body>(smooth: true), newest = ann.OpenColumn<Body>();
        int presses = 0;
        ann.Predict((ref Body body, in Move move, in Step<Move> step) =>
        {
            Equal((1.0 / 60, true), (step.Seconds, step.Tick > ann.Tick));
            Equal(ann.Get<Body>(ann.Entity), newest.Rows[newest.Ids.IndexOf(ann.Entity)]);
            if (move.X > step.Previous.X && !step.Replayed) presses++;
            body.Y += 100 * move.X;
        }, smoothing: TimeSpan.Zero);
        Until(ann, () => !ann.Entity.IsNull);
        ann.Send(new Move { X = 1 });
        Until(ann, () => drawn.TryGet(ann.Entity, out Body me) && me.Y > 100 && ann.Figures.Corrections > 0);
        Equal((1, true), (presses, ann.Get<Body>(ann.Entity).Y < 50));
    }

    public static void MistakesThrow(string address)
    {
        Throws<TickwireException>("http", () => new Client("http://nowhere"));
        Throws<TickwireException>("missing.twr", () => new Replay("missing.twr"));
        Throws<ArgumentException>("NUL", () => new Client(address, new ClientOptions { Name = "a\0b" }));
        var ann = new Client(address, new ClientOptions { Name = "ann" });
        int later = 0;
        IDisposable hook = ann.OnChange<Archer>((_, _) => ann.Poll());
        ann.OnChange<Archer>((_, _) => later++);
        Throws<InvalidOperationException>("its own hook", () => Until(ann, () => false));
        Equal(1, later);
        hook.Dispose();

        Throws<TickwireException>("unknown component \"Spot\"", () => ann.OpenColumn<Medley.Spot>());
        Throws<TickwireException>("unknown command \"Count\"", () => ann.Send(new Medley.Count()));
        Throws<TickwireException>("input \"Move\"", () => ann.Send(new Move { X = double.NaN }));
        Throws<TickwireException>("has no component Arrow", () => ann.Get<Arrow>(ann.Entity));
        Throws<TickwireException>("field \"name\" is Text, and not Int", () => ann.Describe(ann.Entity)["components"]["Archer"]["name"].AsInt32());
        Column<Body> bodies = ann.OpenColumn<Body>();
        Throws<TickwireException>("predicted()", () => ann.Predict((ref Body body, ref Quiver quiver, in Move move, in Step<Move> step) => { }));
        Throws<IOException>("from a step", () =>
        {
            ann.Predict((ref Body body, in Move move, in Step<Move> step) => throw new IOException("from a step"));
            Until(ann, () => false);
        });
        Throws<TickwireException>("can only read", () =>
        {
            ann.Predict((ref Body body, in Move move, in Step<Move> step) => ann.Dispose());
            Until(ann, () => false);
        });
        ann.Predict((ref Body body, in Move move, in Step<Move> step) => { });
        Throws<InvalidOperationException>("lasts only", () =>
        {
            Value schema = ann.GetSchema();
            ann.Get<Archer>(ann.Entity);
            _ = schema["game"];
        });
        ann.Disconnect();
        Equal((false, 0UL), (ann.Wait(System.Threading.Timeout.InfiniteTimeSpan), ann.Send(new Move())));

        ann.Dispose();
        ann.Dispose();
        Throws<ObjectDisposedException>("", () => ann.Poll());
        Throws<ObjectDisposedException>("", () => _ = bodies.Count);
    }

    public static void AwkwardTypes(string address)
    {
        using var ann = new Client(address, new ClientOptions { Name = "ann" });
        var command = new Odd.Names.HealthCommand();
        command.Corners.Item2[1] = new Odd.Names.Nook { X = 1.5f };
        (command.Values[0], command.Values[1]) = (Odd.Names.Value.Class_2, Odd.Names.Value.Huge);
        Until(ann, () => !ann.Entity.IsNull);
        int hits = 0;
        ann.OnEvent<Hit>(_ => hits++);
        ulong number = ann.Send(command);
        Until(ann, () => ann.Acked == number);
        // That is a former name of this game's event.
        Equal(1, hits);

        Odd.Names.Health health = ann.OpenColumn<Odd.Names.Health>().Rows[0];
        Equal((1, 2, 3, 4, 5), (health.HealthValue, health.ToStringValue, health.HitPoints, health.HitPointsValue, health.EnumsValue));
        Equal(health, ann.Get<Odd.Names.Health>(ann.Entity));
        Odd.Names.ListComponent list = ann.OpenColumn<Odd.Names.ListComponent>().Rows[0];
        Equal((1.5f, 1L << 40), (list.Corners[2][1].X, (long)list.Values[1]));
        long Read(params (string, long)[] known) =>
            ann.Describe(ann.Entity)["components"]["health"]["value"].AsEnum(new EnumTable(known));
        Equal((7L, 0L), (Read(("Class", 1), ("vast", 7)), Read(("Class", 1))));
        Odd.Names.Chain chain = ann.Get<Odd.Names.Chain>(ann.Entity);
        Equal((1, 2, true), (chain.Link, chain.Next!.Link, chain.Next.Next == null));
        Equal((8, 9), (ann.Get<Odd.Names._3VItems>(ann.Entity).Value[1], ann.Get<Odd.Names.GameComponent>(ann.Entity).Value[0]));
    }

    public static void Engines(string address)
    {
        var unity = new ArenaBehaviour { address = address };
        UnityEngine.MonoBehaviour.Run(unity, () => UnityEngine.GameObject.Moved > 2);
        Godot.Node.Run(new ArenaNode { Address = address }, () => Godot.Node2D.Drawn > 2);
    }

    private static void Until(Client client, Func<bool> done)
    {
        while (!done()) Equal(true, client.Step(Patience));
    }

    private static void Equal(object expected, object? actual)
    {
        if (!expected.Equals(actual)) throw new Exception($"expected {expected}, got {actual}");
    }

    private static void Throws<T>(string text, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(text))
        {
            return;
        }
        throw new Exception($"nothing threw: {text}");
    }
}
